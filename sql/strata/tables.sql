{% set of_itemset, cc = false, none %}
{% import "measures/formulas.sql" as formulas with context %}
-- In: some of a result's numbered rows, and the counts behind them. Out: each rule's 2x2 table in
-- every stratum, also where it never occurs.
WITH cells AS (
    SELECT rules.rule, totals.stratum, coalesce(joint.count, 0) AS count, coalesce(lhs.count, 0) AS lhs_count,
        coalesce(rhs.count, 0) AS rhs_count, totals.count AS n
    FROM (SELECT * FROM {{ rules }} WHERE rule IN (SELECT corrsql_rule FROM {{ rows }})) AS rules
    JOIN {{ totals }} AS totals ON totals.node = rules.total_node
{% for side in ("joint", "lhs", "rhs") %}
    LEFT JOIN {{ counts }} AS {{ side }} ON {{ side }}.node = rules.{{ side }}_node AND {{ side }}.stratum = totals.stratum
{% endfor %}
),
scored AS (
    SELECT *{% for measure in measures %}, {{ formulas[measure]() | trim }} AS {{ measure }}{% endfor %}

    FROM cells
)
SELECT {% for column in by %}result.{{ column | identifier }}, {% endfor %}result.lhs, result.rhs,
{% for alias, name in columns.items() %}
    labels.{{ alias }} AS {{ name | identifier }},
{% endfor %}
{% if size %}
    scored.stratum & 4294967295 AS {{ size | identifier }},
{% endif %}
    scored.* EXCLUDE (rule, stratum)
FROM scored
JOIN {{ rows }} AS result ON result.corrsql_rule = scored.rule
JOIN {{ labels }} AS labels ON labels.stratum = scored.stratum{{ " >> 32" if size }}
ORDER BY scored.rule ASC, scored.stratum ASC
