-- In: each basket's best candidates. Out: the recommendations, with the rule behind each.
WITH chosen AS (
    SELECT slots.*, unnest(candidates) AS candidate, unnest(range(1, len(candidates) + 1)) AS rank
    FROM {{ best }} AS best
    JOIN {{ slots }} AS slots ON slots.chunk + slots.place = best.basket
),
told AS (
    SELECT candidates.candidate AS corrsql_candidate, candidates.name AS item, offers.*
    FROM (SELECT candidate, name, rule FROM {{ candidates }}) AS candidates
    JOIN {{ offers }} AS offers ON offers.corrsql_rule = candidates.rule
)
SELECT {% for column in by %}told.{{ column | identifier }}, {% endfor %}

{% if keys | length > 1 %}
    { {% for key in keys %}{{ names[loop.index0] | literal }}: chosen.{{ key }}{{ ", " if not loop.last }}{% endfor %} } AS basket,
{% else %}
    chosen.{{ keys[0] }} AS basket,
{% endif %}
    told.item, chosen.rank, told.score, told.lhs, told.rhs, told.confidence, told.lift
FROM chosen
JOIN told ON told.corrsql_candidate = chosen.candidate
ORDER BY {{ "chosen.grp ASC, " if by }}{% for key in keys %}chosen.{{ key }} ASC, {% endfor %}chosen.rank ASC
