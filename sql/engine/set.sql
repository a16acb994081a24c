{% if value is none %}
RESET {{ scope }} {{ name }}
{% else %}
SET {{ scope }} {{ name }} = {{ value | literal }}
{% endif %}
