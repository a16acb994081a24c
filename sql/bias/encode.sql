{% from "bias/macros.sql" import binned %}
-- The contingency table of all the variables, each coded from 0 up. NULL is a value.
-- In: rows (the variables, weight). Out: a code for each variable, and n.
WITH counted AS (
    SELECT
{% for variable in variables %}
{% if variable.cuts %}
        CAST({{ binned(variable.key, variable.cuts, range(variable.levels - 1) | list, variable.levels - 1) }} AS UTINYINT)
{% elif variable.commonest | length > 1 %}
        CASE
{% for text in variable.commonest %}
            WHEN {{ variable.key }} {{ "IS NULL" if text is none else "= " ~ text | literal }} THEN CAST({{ loop.index0 }} AS UTINYINT)
{% endfor %}
        END
{% else %}
        {{ variable.key }}
{% endif %}
            AS coded_{{ variable.key }},
{% endfor %}
        CAST(sum(weight) AS DOUBLE) AS n
    FROM {{ rows }}
    GROUP BY ALL
)
SELECT
{% for variable in variables %}
{% if variable.cuts or variable.commonest | length > 1 %}
    coded_{{ variable.key }} AS {{ variable.key }},
{% else %}
    CAST(dense_rank() OVER (ORDER BY coded_{{ variable.key }}) - 1 AS INTEGER) AS {{ variable.key }},
{% endif %}
{% endfor %}
    n
FROM counted
