{# Cuts and reorders a result. Its `rows` have their places in it as corrsql_rule. #}

{% macro group(by) %}{{ "PARTITION BY " ~ by | map("identifier") | join(", ") if by }}{% endmacro %}

{# In: rows with the value of the user's `condition`. Out: those for which it is true. #}
{% macro passing(rows, condition) %}
SELECT * EXCLUDE ({{ condition }}) FROM {{ rows }} AS result WHERE {{ condition }} ORDER BY corrsql_rule ASC
{% endmacro %}

{% macro failures(rows, attempt) %}
SELECT count(*) - count({{ attempt }}) AS failures FROM {{ rows }} AS result
{% endmacro %}

{# Out: the rows of each group by `column`. The groups keep their order, and so do rows that tie. #}
{% macro sorted(rows, by, column, ascending) %}
SELECT * EXCLUDE (corrsql_start)
FROM (SELECT *, {{ "min(corrsql_rule) OVER (%s)" % group(by) if by else 0 }} AS corrsql_start
    FROM {{ rows }} AS result) AS grouped
ORDER BY corrsql_start ASC, {{ column | identifier }} {{ "ASC" if ascending else "DESC" }} NULLS LAST, corrsql_rule ASC
{% endmacro %}

{% macro first(rows, by, top) %}
SELECT *
FROM {{ rows }} AS result
{{ "QUALIFY row_number() OVER (%s ORDER BY corrsql_rule ASC)" % group(by) if by else "WHERE corrsql_rule" }}
    <= {{ top }}
ORDER BY corrsql_rule ASC
{% endmacro %}

{# In: the rows that stay, stored in their new order. Out: the same with their new corrsql_place. #}
{% macro placed(rows, in_order) %}
SELECT row_number() OVER ({{ "" if in_order else "ORDER BY rowid" }}) AS corrsql_place, * FROM {{ rows }}
{% endmacro %}

{% macro unnumbered(rows, in_order) %}
SELECT * EXCLUDE (corrsql_rule) FROM {{ rows }}{{ " ORDER BY rowid ASC" if not in_order }}
{% endmacro %}

{# In: placed rows, and numbered `details` that name their rule by its group and sides. Out: those of the rows. #}
{% macro belonging(details, rows, by) %}
SELECT details.* EXCLUDE (corrsql_rule)
FROM {{ details }} AS details
JOIN {{ rows }} AS result ON result.lhs = details.lhs AND result.rhs = details.rhs
{% for column in by %}
    AND result.{{ column | identifier }} IS NOT DISTINCT FROM details.{{ column | identifier }}
{% endfor %}
ORDER BY result.corrsql_place ASC, details.corrsql_rule ASC
{% endmacro %}
