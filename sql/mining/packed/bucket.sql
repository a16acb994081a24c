{# A number's bucket. An unsigned remainder is quicker, and shows DuckDB that the buckets fit in an
   array of just that size. #}
{% macro bucket(number, buckets) %}CAST({{ number }} AS UBIGINT) % CAST({{ buckets }} AS UBIGINT){% endmacro %}
