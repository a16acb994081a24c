{# Adds measures to rows of counts: 2x2 tables, or itemsets with their margins. #}

{# Out: the rows with the `columns`. For those that need it, an itemset's ep is chance / scale. Where it
   fits, chance is the product of the items' counts: a whole number, so rounding it removes the
   noise of the logarithms. #}
{% macro scored(counts, columns, needs_ep, without=()) %}
{% if needs_ep %}
SELECT * EXCLUDE (scale, chance{% for name in without %}, {{ name | identifier }}{% endfor %}),
{% else %}
SELECT *{{ " EXCLUDE (%s)" % without | map("identifier") | join(", ") if without }},
{% endif %}
    {{ columns }}
FROM {% if needs_ep %}(
    SELECT *, CASE WHEN length * ln(n) < 600 THEN pow(n, length) ELSE 1 END AS scale,
        CASE WHEN length * ln(n) < 600 THEN round(exp(log_ep + length * ln(n))) ELSE exp(log_ep) END AS chance
    FROM {% endif %}{{ counts }}{{ ")" if needs_ep }}
{% endmacro %}

{# Out: the scored rows, with a column for each of the user's own measures. #}
{% macro own(scored, expressions) %}
SELECT *,
{% for name, expression in expressions.items() %}
    nullif(CAST((
        {{ expression }}
    ) AS DOUBLE), CAST('NaN' AS DOUBLE)) AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ scored }}
{% endmacro %}

{# A score's merit: the greater, the earlier in the ranking. A statistic with no sign takes that
   of the row's `leverage`. #}
{% macro merit(value, better, negative, leverage) -%}
{{ "-" if better == "lower" or negative }}{{ "sign(%s) * " % leverage if better == "further" }}({{ value }})
{%- endmacro %}
