{# Several ways to part the baskets, tried at once. #}
{% import "counting/words.sql" as bits %}

{# In: grouped lines. Out: grp, the keys, size and weight of each basket; and for each of the `strata`
   columns, a value and whether it varies. #}
{% macro baskets(lines, keys, strata, weighted, grouped) %}
SELECT {{ "grp" if grouped else "0 AS grp" }}, {{ keys | join(", ") }}, count(DISTINCT item) AS size,
{% for column in strata %}
    any_value({{ column }}) AS {{ column }}, min(hash({{ column }})) <> max(hash({{ column }})) AS {{ column }}_varies,
{% endfor %}
    {{ "CAST(max(weight) AS BIGINT)" if weighted else "1" }} AS weight
FROM {{ lines }}
GROUP BY {{ "grp, " if grouped }}{{ keys | join(", ") }}
{% endmacro %}

{# Out: one row of how many baskets, groups and sizes there are; and for each column whether it
   varies in some basket, and how many values it has, alone and with the sizes. #}
{% macro profile(baskets, strata) %}
SELECT sum(weight) AS baskets, count(DISTINCT grp) AS groups,
{% for column in strata %}
    bool_or({{ column }}_varies) AS {{ column }}_varies, count(DISTINCT hash(grp, {{ column }})) AS {{ column }}_values,
    count(DISTINCT hash(grp, {{ column }}, size)) AS {{ column }}_sizes,
{% endfor %}
    count(DISTINCT hash(grp, size)) AS sizes
FROM {{ baskets }}
{% endmacro %}

{# Out: grp, the keys, size, weight, the group as the stratum, and the basket's stratum by each
   candidate: by_0 and so on. #}
{% macro labelled(baskets, keys, candidates) %}
SELECT baskets.grp, baskets.{{ keys | join(", baskets.") }}, baskets.size, baskets.weight,
{% for one in candidates %}
    labels_{{ loop.index0 }}.stratum AS by_{{ loop.index0 }},
{% endfor %}
    baskets.grp AS stratum
FROM {{ baskets }} AS baskets
{% for one in candidates %}
{% set labels = "labels_%d" % loop.index0 %}
JOIN {{ one.labels }} AS {{ labels }} ON {{ labels }}.grp = baskets.grp{{ " AND %s.size = baskets.size" % labels if one.by_size }}
{% for column in one.columns %}
    AND {{ labels }}.{{ column }} IS NOT DISTINCT FROM baskets.{{ column }}
{% endfor %}
{% endfor %}
{% endmacro %}

{# Out: node, weight, and the strata of each basket that holds it. #}
{% macro holders(covers, nodes, slots, candidates) %}
SELECT node{% for place in range(candidates) %}, by_{{ place }}{% endfor %}, {{ bits.weight("held.chunk") }} AS weight
FROM ({{ bits.unpack(covers, nodes) }}) AS held
JOIN {{ slots }} AS slots ON slots.chunk = held.chunk AND slots.place = held.place
{% endmacro %}

{% macro counts(holders, place) %}
SELECT node, by_{{ place }} AS stratum, CAST(sum(weight) AS BIGINT) AS count FROM {{ holders }} GROUP BY node, by_{{ place }}
{% endmacro %}

{# In: each candidate's checks. Out: for each test, that of the candidate which moves it most, with its
   `place`, and explained_by. A warning goes before a move that changes nothing. #}
{% macro chosen(checks, names, confounded, min_effect) %}
WITH checks AS (
{% for one in checks %}
    {{ "UNION ALL " if not loop.first }}SELECT *, {{ loop.index0 }} AS place, {{ names[loop.index0] | literal }} AS candidate FROM {{ one }}
{% endfor %}
),
-- The way that the rule is said to lean: by its pooled table, or else by a candidate that reveals it.
claims AS (
    SELECT *, CASE WHEN beats_chance THEN pooled_direction ELSE max(CASE WHEN verdict = 'appears' THEN direction END) OVER (PARTITION BY test) END AS claim
    FROM checks
),
-- A move is against that claim, and counts as far as it is more than luck.
moves AS (SELECT *, coalesce(-claim * shift, abs(shift)) - 2 * noise AS move FROM claims)
SELECT *, CASE WHEN verdict IN {{ confounded | literal }} THEN candidate END AS explained_by
FROM moves
QUALIFY row_number() OVER (
    PARTITION BY test
    ORDER BY
        CASE
            WHEN verdict IN {{ confounded | literal }} THEN 0
            WHEN verdict IN ('inconclusive', 'none') AND claim IS NOT NULL AND move > ln({{ min_effect | literal }}) THEN 0
            WHEN verdict = 'appears' THEN 1
            WHEN verdict IS NOT NULL THEN 2
            ELSE 3
        END ASC,
        round(move, 9) DESC, place ASC
) = 1
{% endmacro %}
