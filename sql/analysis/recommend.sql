{# Ranks the items that each basket lacks, by the best rule that offers them. #}
{% import "counting/words.sql" as bits %}

{# In: a result's numbered rules. Out: what a recommendation tells of them, best first. A pair that
   stands for both of its directions is offered in both. #}
{% macro offers(rows, by, sort, merit, mirrored) %}
WITH offers AS (
{% for left, right in [("lhs", "rhs")] + [("rhs", "lhs")] * mirrored %}
    {{ "UNION ALL " if not loop.first }}SELECT corrsql_rule, {% for column in by %}{{ column | identifier }}, {% endfor %}{{ left }} AS lhs, {{ right }} AS rhs,
        {{ sort | identifier }} AS score, CAST(count AS DOUBLE) / nullif({{ left }}_count, 0) AS confidence, lift, {{ merit }} AS corrsql_merit
    FROM {{ rows }}
{% endfor %}
)
SELECT * EXCLUDE (corrsql_rule, corrsql_merit)
FROM offers
ORDER BY corrsql_merit DESC NULLS LAST, confidence DESC NULLS LAST, corrsql_rule ASC, lhs ASC
{% endmacro %}

{# In: rules, best first, and the nodes of their left sides. Out: each item that a left side offers,
   by its best rule. `candidate` ranks them all, and `place` those of one left side. #}
{% macro candidates(rules, nodes, items) %}
WITH offered AS (
    SELECT node, item, min(rule) AS rule
    FROM (SELECT node, rule, unnest(rhs) AS item FROM {{ rules }} AS rules JOIN {{ nodes }} AS nodes ON nodes.items = rules.lhs)
    GROUP BY node, item
),
ranked AS (
    SELECT CAST(row_number() OVER (ORDER BY rule ASC, name ASC) AS INTEGER) AS candidate, node, item, name, rule
    FROM offered
    JOIN {{ items }} AS items USING (item)
)
SELECT *, row_number() OVER (PARTITION BY node ORDER BY candidate ASC) AS place FROM ranked
{% endmacro %}

{# In: the covers of left sides, unweighted. Out: basket, node, with one number for a basket. #}
{% macro matches(covers, candidates) %}
SELECT chunk + place AS basket, node FROM ({{ bits.unpack(covers, candidates) }}) AS held
{% endmacro %}

{# In: the left sides that baskets hold, and their candidates. Out: for each basket, the best
   candidate that lies beyond the first {{ reach }} of a left side; none, if no left side has more. #}
{% macro horizons(matches, candidates, reach, none_beyond) %}
SELECT basket, min(coalesce(candidate, {{ none_beyond }})) AS horizon
FROM {{ matches }} AS matches
LEFT JOIN (SELECT node, candidate FROM {{ candidates }} WHERE place = {{ reach + 1 }}) AS beyond USING (node)
GROUP BY basket
{% endmacro %}

{# In: the left sides that baskets hold, their candidates, and the baskets' horizons. Out: each
   basket's best candidates before its horizon, one for each item that it lacks. #}
{% macro best(matches, candidates, horizons, words, reach, top) %}
WITH near AS (SELECT node, item, candidate, place FROM {{ candidates }} WHERE place <= {{ reach }}),
promising AS MATERIALIZED (
    SELECT basket, node, horizon
    FROM {{ matches }} AS matches
    JOIN {{ horizons }} AS horizons USING (basket)
    JOIN (SELECT node, candidate FROM near WHERE place = 1) AS firsts USING (node)
    WHERE candidate < horizon
),
offered AS (
    SELECT basket, item, min(candidate) AS candidate
    FROM promising
    JOIN near USING (node)
    WHERE candidate < horizon
    GROUP BY basket, item
)
SELECT basket, min(candidate, {{ top }}) AS candidates
FROM offered
LEFT JOIN {{ words }} AS held ON held.item = offered.item AND held.chunk = offered.basket & ~63
WHERE (coalesce(word_0, 0) >> (basket & 63)) & 1 = 0
GROUP BY basket
{% endmacro %}

{# In: baskets' horizons and their best candidates. Out: the baskets that must look further. #}
{% macro unsettled(horizons, best, none_beyond, top) %}
SELECT basket
FROM {{ horizons }} AS horizons
LEFT JOIN {{ best }} AS best USING (basket)
WHERE horizon < {{ none_beyond }} AND coalesce(len(candidates), 0) < {{ top }}
{% endmacro %}

{% macro among(rows, baskets, wanted) %}
SELECT * FROM {{ rows }} AS rows {{ "SEMI" if wanted else "ANTI" }} JOIN {{ baskets }} AS baskets USING (basket)
{% endmacro %}

{# In: each basket's best candidates. Out: the recommendations, with the rule behind each. #}
{% macro named(best, slots, candidates, offers, by, keys, names) %}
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
{% endmacro %}
