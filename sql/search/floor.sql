{# Whether a merit may reach the column `floor`. Rounding must never lose a row that ties. #}
{% macro reaches(merit="corrsql_merit") -%}
(floor IS NULL OR {{ merit }} >= floor - 1e-9 * (1 + least(abs(floor), 1e300)))
{%- endmacro %}
