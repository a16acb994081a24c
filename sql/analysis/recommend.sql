{# Ranks the items that each basket lacks, by the best rule that offers them. #}
{% import "counting/words.sql" as bits %}

{# In: a result's numbered rules. Out: what a recommendation tells of those with a lift over 1, best
   first. A pair that stands for both of its directions is `mirrored`, and a score that depends on the
   direction is `turned`. The first `common` items are rules with nothing on the left. #}
{% macro offers(rows, by, sort, turned, order, mirrored, common, reach, single) %}
{% set group %}{% for column in by %}{{ column | identifier }}, {% endfor %}{% endset %}
WITH directions AS (
{% for left, right in [("lhs", "rhs")] + [("rhs", "lhs")] * mirrored %}
    {{ "UNION ALL " if not loop.first }}SELECT corrsql_rule, {{ group }}{{ left }} AS lhs, {{ right }} AS rhs, count,
        {{ left }}_count AS lhs_count,
        {{ right }}_count AS rhs_count, n, lift, {{ sort | identifier }} AS score
    FROM {{ rows }}
    WHERE lift > 1
{% endfor %}
),
offers AS (
    SELECT corrsql_rule, {{ group }}lhs, rhs, count, lhs_count, rhs_count, n, lift, {{ turned or "score" }} AS score
    FROM directions
{% if common %}
    UNION ALL
    SELECT NULL, {{ group }}{{ "NULL" if single else "rhs[2:]" }}, rhs, count, n, count, n, 1e0,
        CAST(count AS DOUBLE) / n
    FROM {{ common }}
    QUALIFY row_number() OVER ({{ "PARTITION BY " ~ by | map("identifier") | join(", ") if by }}
        ORDER BY count DESC, rhs ASC) <= {{ reach }}
{% endif %}
)
SELECT {{ group }}lhs, rhs, score, CAST(count AS DOUBLE) / lhs_count AS confidence, lift
FROM offers
ORDER BY {% if order %}{{ order }} NULLS LAST, confidence DESC, {% endif %}corrsql_rule ASC NULLS LAST, lhs ASC, rhs ASC
{% endmacro %}

{# In: grouped lines. Out: the group's columns, and each item as a rule's rhs, with count and n. #}
{% macro shares(lines, groups, keys, weighted, aliases, allowed, by, single) %}
WITH held AS (
    SELECT DISTINCT grp, {{ keys | join(", ") }}, item, {{ "weight" if weighted else "1 AS weight" }}
    FROM {{ lines }}
    WHERE item {{ "IN (SELECT name FROM %s)" % allowed if allowed else "IS NOT NULL" }}
)
SELECT
{% for column in by %}
    groups.{{ aliases[loop.index0] }} AS {{ column | identifier }},
{% endfor %}
{{ "item" if single else "[item]" }} AS rhs, count, n
FROM (SELECT grp, item, CAST(sum(weight) AS BIGINT) AS count FROM held GROUP BY grp, item) AS counts
JOIN {{ groups }} AS groups USING (grp)
{% endmacro %}

{# The same, of the items that stand alone on a side of some rule. #}
{% macro margins(rules, sides, by, single) %}
{% for side in sides %}
{{ "UNION " if not loop.first }}SELECT DISTINCT
{% for column in by %}
    {{ column | identifier }},
{% endfor %}
{{ side }} AS rhs, {{ side }}_count AS count, n
FROM {{ rules }} AS rules
WHERE {{ side }}_count > 0{{ " AND len(%s) = 1" % side if not single }}
{% endfor %}
{% endmacro %}

{# In: rules, best first, and the nodes of their left sides. Out: each item that a left side offers,
   by its best rule. `candidate` ranks them all, and `place` those of one left side. An empty
   left side is the node -1 - grp. #}
{% macro candidates(rules, nodes, items) %}
WITH offered AS (
    SELECT node, item, min(rule) AS rule
    FROM (
        SELECT coalesce(node, -1 - grp) AS node, rule, unnest(rhs) AS item
        FROM {{ rules }} AS rules
        LEFT JOIN {{ nodes }} AS nodes ON nodes.items = rules.lhs
    )
    GROUP BY node, item
),
ranked AS (
    SELECT CAST(row_number() OVER (ORDER BY rule ASC, name ASC) AS INTEGER) AS candidate, node, item, name, rule
    FROM offered
    JOIN {{ items }} AS items USING (item)
)
SELECT *, row_number() OVER (PARTITION BY node ORDER BY candidate ASC) AS place FROM ranked
{% endmacro %}

{# In: the covers of left sides, unweighted. Out: basket, node, with one number for a basket.
   Each of the `slots` holds the empty left side. #}
{% macro matches(covers, candidates, slots) %}
SELECT chunk + place AS basket, node FROM ({{ bits.unpack(covers, candidates) }}) AS held
{% if slots %}
UNION ALL SELECT chunk + place, -1 - grp FROM {{ slots }}
{% endif %}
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

{# In: each basket's best candidates. Out: grp, the keys, rank, name, rule. #}
{% macro chosen(best, slots, candidates, keys) %}
SELECT grp, {{ keys | join(", ") }}, rank, name, rule
FROM (
    SELECT slots.*, unnest(candidates) AS candidate, unnest(range(1, len(candidates) + 1)) AS rank
    FROM {{ best }} AS best
    JOIN {{ slots }} AS slots ON slots.chunk + slots.place = best.basket
) AS places
JOIN {{ candidates }} AS candidates USING (candidate)
{% endmacro %}

{# In: the chosen items. Out: the recommendations, with the rule behind each. #}
{% macro named(chosen, offers, by, keys, names) %}
SELECT {% for column in by %}offer.{{ column | identifier }}, {% endfor %}

{% if keys | length > 1 %}
    {
    {% for key in keys %}
        {{ names[loop.index0] | literal }}: chosen.{{ key }}{{ ", " if not loop.last }}
    {% endfor %}
    } AS basket,
{% else %}
    chosen.{{ keys[0] }} AS basket,
{% endif %}
    chosen.name AS item, chosen.rank, offer.score, offer.lhs, offer.rhs, offer.confidence, offer.lift
FROM {{ chosen }} AS chosen
JOIN {{ offers }} AS offer ON offer.corrsql_rule = chosen.rule
ORDER BY {{ "chosen.grp ASC, " if by }}{% for key in keys %}chosen.{{ key }} ASC, {% endfor %}chosen.rank ASC
{% endmacro %}
