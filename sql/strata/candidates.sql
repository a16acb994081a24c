{# Several ways to part the baskets, tried at once. #}
{% import "counting/words.sql" as bits %}

{# In: grouped lines. Out: grp, the keys, size and weight of each basket; and for each of the `strata`
   columns, a value and whether it varies. #}
{% macro baskets(lines, shape, strata, customers) %}
SELECT {{ "grp" if shape.grouped else "0 AS grp" }}, {{ shape.keys | join(", ") }}, count(DISTINCT item) AS size,
    {{ "max(customer)" if customers else "CAST(NULL AS BIGINT)" }} AS customer,
{% for column in strata %}
    any_value({{ column }}) AS {{ column }}, min(hash({{ column }})) <> max(hash({{ column }})) AS {{ column }}_varies,
{% endfor %}
    {{ "CAST(max(weight) AS BIGINT)" if shape.weighted else "1" }} AS weight
FROM {{ lines }}
GROUP BY {{ "grp, " if shape.grouped }}{{ shape.keys | join(", ") }}
{% endmacro %}

{# Out: for each of the `strata` columns, and for grp: the number of its `strata` and of `baskets`; whether it
   `varies` in one; and of the baskets' sizes, the number, the mean, and the `spread` within its strata. #}
{% macro profiles(baskets, strata) %}
{% for column in ["grp"] + strata %}
{{ "UNION ALL" if not loop.first }}
SELECT {{ column | literal }} AS name, count(*) AS strata, sum(n) AS baskets, bool_or(varies) AS varies,
    {{ "sum(sizes)" if loop.first else 0 }} AS sizes, sum(total) / sum(n) AS mean_size, sum(squares - total * total / n) / greatest(sum(n - 1), 1) AS spread
FROM (
    SELECT CAST(sum(weight) AS DOUBLE) AS n, sum(1e0 * weight * size) AS total, sum(1e0 * weight * size * size) AS squares,
        {{ "count(DISTINCT size) AS sizes, FALSE" if loop.first else "bool_or(%s_varies)" % column }} AS varies
    FROM {{ baskets }}
    GROUP BY grp{{ ", " ~ column if not loop.first }}
) AS sums
{% endfor %}
{% endmacro %}

{# Out: at `most` so many of a column's values, each with its number of customers, or 0 if unknown. #}
{% macro values(baskets, column, customers, most) %}
SELECT CAST({{ column }} AS VARCHAR) AS value, {{ "count(DISTINCT customer)" if customers else 0 }} AS customers
FROM {{ baskets }}
WHERE {{ column }} IS NOT NULL
GROUP BY {{ column }}
LIMIT {{ most }}
{% endmacro %}

{# Out: the baskets, with their stratum by each candidate: by_0 and so on. #}
{% macro labelled(baskets, candidates) %}
SELECT baskets.*{% for one in candidates %}, labels_{{ loop.index0 }}.stratum AS by_{{ loop.index0 }}{% endfor %}

FROM {{ baskets }} AS baskets
{% for one in candidates %}
{% set labels = "labels_%d" % loop.index0 %}
JOIN {{ one.labels }} AS {{ labels }} ON {{ labels }}.grp = baskets.grp{{ " AND %s.size = baskets.size" % labels if one.by_size }}
{% for column in one.columns %}
    AND {{ labels }}.{{ column }} IS NOT DISTINCT FROM baskets.{{ column }}
{% endfor %}
{% endfor %}
{% endmacro %}

{# Out: roughly how many lines there are; and how many holders and words the rules have, two rules to a set. #}
{% macro work(rows, frequencies, baskets) %}
SELECT (SELECT CAST(coalesce(sum(lines), 0) AS DOUBLE) FROM {{ frequencies }}) AS lines,
    coalesce(sum(least(count, {{ baskets }})), 0) / 2e0 AS holders, coalesce(sum(least(lhs_count, rhs_count, {{ baskets // 63 + 1 }})), 0) / 2e0 AS words
FROM {{ rows }}
{% endmacro %}

{# Out: the labelled baskets for laying out as bits, with each group as one stratum. #}
{% macro in_groups(baskets, keys, candidates) %}
SELECT grp, {{ keys | join(", ") }}, size, weight{% for place in range(candidates) %}, by_{{ place }}{% endfor %}, grp AS stratum FROM {{ baskets }}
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

{# In: `baskets` with their strata by two candidates at once. Out: the counts of some nodes in those. #}
{% macro counts_by_both(holders, nodes, baskets, places) %}
{% set both = "by_" ~ places | join(", by_") %}
SELECT node, stratum, CAST(sum(weight) AS BIGINT) AS count
FROM (SELECT * FROM {{ holders }} WHERE node IN (SELECT node FROM {{ nodes }})) AS holders
JOIN (SELECT DISTINCT {{ both }}, stratum FROM {{ baskets }}) AS labels USING ({{ both }})
GROUP BY node, stratum
{% endmacro %}

{# In: each candidate's checks. Out: all of them, with the candidate's `place`, explained_by, and each one's
   `rank` for its test: by how far it moves the rule, but a warning before a move that changes nothing. #}
{% macro ranked(checks, names, confounded, min_effect) %}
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
-- A move is against that claim, or either way if there is none.
moves AS (SELECT *, coalesce(-claim * shift, abs(shift)) AS move FROM claims)
SELECT *, CASE WHEN verdict IN {{ confounded | literal }} THEN candidate END AS explained_by, row_number() OVER (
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
) AS rank
FROM moves
{% endmacro %}

{# Two confounders can each leave enough of a rule for it to seem to hold. Out: test, and the places of the
   two candidates that move it most, where a claim still stands and all the moves could take a third of it. #}
{% macro moved_twice(ranked, min_effect) %}
WITH movers AS (
    SELECT *, row_number() OVER (PARTITION BY test ORDER BY round(move, 9) DESC, place ASC) AS turn, sum(move) OVER (PARTITION BY test) AS moves
    FROM {{ ranked }}
    WHERE move > ln({{ min_effect | literal }}) AND test IN (SELECT test FROM {{ ranked }} WHERE rank = 1 AND verdict IN ('holds', 'weakens'))
)
SELECT test, min(place) AS one, max(place) AS other
FROM movers
WHERE turn <= 2 AND 3 * moves > abs(ln(greatest(adjusted_lift, 1e-300)) - shift)
GROUP BY test
HAVING count(*) = 2
{% endmacro %}

{# Out: the commonest couples of candidates among those. #}
{% macro couples(twice, most) %}
SELECT one, other FROM {{ twice }} GROUP BY one, other ORDER BY count(*) DESC, one ASC, other ASC LIMIT {{ most }}
{% endmacro %}

{# Out: rule, test, for the rules that one couple moves. #}
{% macro of_couple(twice, sides, one, other) %}
SELECT rule, test FROM {{ sides }} WHERE test IN (SELECT test FROM {{ twice }} WHERE one = {{ one }} AND other = {{ other }})
{% endmacro %}

{% macro rows(rows, chosen) %}
SELECT * FROM {{ rows }} WHERE corrsql_rule IN (SELECT rule FROM {{ chosen }})
{% endmacro %}

{% macro chosen(ranked) %}
SELECT * FROM {{ ranked }} WHERE rank = 1
{% endmacro %}
