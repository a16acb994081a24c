{# A SELECT -> the named columns, of which the `blank` ones only hold their place. #}
SELECT
{% for name in names %}
    {{ "FALSE AS " if name in blank else "" }}{{ name | identifier }},
{% endfor %}
FROM ({{ rows }})
