{% for name in names %}
DROP TABLE IF EXISTS temp.main.{{ name }};
{% endfor %}
