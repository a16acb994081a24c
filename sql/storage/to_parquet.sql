{# A SELECT -> a Parquet file. Its writer would round the longest integers to doubles. #}
COPY (
    SELECT
{% for name, type in columns.items() %}
{% if type.rstrip("[]").endswith("HUGEINT") %}
        CAST({{ name | identifier }} AS DECIMAL(38, 0){{ "[]" if type.endswith("]") else "" }}) AS
{% endif %}
        {{ name | identifier }},
{% endfor %}
    FROM ({{ rows }})
) TO {{ path | literal }} (FORMAT parquet)
