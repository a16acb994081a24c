{# Rule induction by Agrawal and Srikant's ap-genrules. A split of an itemset starts with all of it on
   the left, and items move to the right one at a time for as long as it stays confident. #}
{% from "mining/limits.sql" import subsets %}

{# In: the lattice, and the items allowed on each side. Out: for each itemset, if it is confident,
   the split with all that can stand there on the left, and how many of those are `movable`. #}
{% macro seeds(lattice, sets, left, right, max_rhs, min_confidence) %}
WITH split AS (
{% if left %}
    SELECT wholes.grp, wholes.itemset, wholes.count, lhs.id, lhs.members, lhs.count AS lhs_count, lhs.length, others
    FROM (
        SELECT lattice.grp, lattice.id AS itemset, lattice.count,
            {{ sets.common("lattice.members", "allowed.members") }} AS members,
            {{ sets.minus("lattice.members", "allowed.members") }} AS others
        FROM {{ lattice }} AS lattice, {{ left }} AS allowed
    ) AS wholes
    JOIN {{ lattice }} AS lhs ON lhs.grp = wholes.grp AND lhs.members = wholes.members
{% else %}
    SELECT *, id AS itemset, count AS lhs_count FROM {{ lattice }}
{% endif %}
)
SELECT split.grp, split.itemset, split.count, split.id AS lhs, rhs.id AS rhs, split.lhs_count, rhs.count AS rhs_count,
    split.length AS lhs_length, rhs.length AS rhs_length,
    CAST({{ sets.length(sets.common("split.members", "allowed.members")) if right else "split.length" }} AS INTEGER)
        AS movable
FROM split
JOIN {{ lattice }} AS rhs ON rhs.grp = split.grp AND {{ "rhs.members = others" if left else "rhs.length = 0" }}
{% if right %}
CROSS JOIN {{ right }} AS allowed
{% endif %}
WHERE split.length > 0 AND CAST(split.count AS DOUBLE) / split.lhs_count >= {{ min_confidence | literal }}
{% if right %}
    AND {{ sets.holds("allowed.members", "rhs.members") }}
{% endif %}
{% if max_rhs %}
    AND rhs.length <= {{ max_rhs }}
{% endif %}
{% endmacro %}

{# Out: each split with one more item on the right, if it is still confident. Moving another can only
   lower the confidence, so the rest need no further look. Items move in a fixed order, so no split
   is made twice. #}
{% macro move(splits, edges, max_rhs, min_confidence) %}
SELECT grp, itemset, count, shrunk.rest AS lhs, grown.whole AS rhs, shrunk.rest_count AS lhs_count,
    grown.whole_count AS rhs_count,
    lhs_length - 1 AS lhs_length, rhs_length + 1 AS rhs_length, shrunk.later AS movable
FROM {{ splits }} AS splits
JOIN {{ edges }} AS shrunk ON shrunk.whole = splits.lhs AND shrunk.later < splits.movable
-- This always finds a row, but the optimiser might take an inner join first.
LEFT JOIN {{ edges }} AS grown ON grown.rest = splits.rhs AND grown.member = shrunk.member
WHERE lhs_length > 1 AND movable > 0{{ " AND rhs_length < %s" % max_rhs if max_rhs }}
    AND CAST(count AS DOUBLE) / shrunk.rest_count >= {{ min_confidence | literal }}
{% endmacro %}

{# Out: how many splits the next move makes of these; or all the moves to come, `to_the_end`. #}
{% macro moves(splits, max_rhs, to_the_end) %}
SELECT coalesce(sum(splits
    * {{ "(%s - 1)" % subsets("movable", "room") if to_the_end else "movable * least(room, 1)" }}), 0)
FROM (
    SELECT movable, least(lhs_length - 1{{ ", %s - rhs_length" % max_rhs if max_rhs }}) AS room, count(*) AS splits
    FROM {{ splits }}
    GROUP BY ALL
) AS shapes
{% endmacro %}

{# Out: the splits that are rules, with the counts of their 2x2 tables. #}
{% macro tables(splits, groups) %}
SELECT grp, itemset, lhs, rhs, count, lhs_count, rhs_count, n, lhs_length, rhs_length
FROM {{ splits }} AS splits
JOIN (SELECT grp, n FROM {{ groups }}) AS groups USING (grp)
WHERE rhs_length > 0
{% endmacro %}

{% macro best_confidence(splits) %}
SELECT max(CAST(count AS DOUBLE) / lhs_count) FROM {{ splits }} WHERE rhs_length > 0
{% endmacro %}

{# Out: every item of every group, frequent or not, with the sides on which it may stand, and the
   prefix of its column if that is `exclusive`: its values are never a pair. #}
{% macro sides(items, left, right, exclusive=none) %}
SELECT *, {{ "name IN (SELECT name FROM %s)" % left if left else "TRUE" }} AS on_lhs,
    {{ "name IN (SELECT name FROM %s)" % right if right else "TRUE" }} AS on_rhs,
    {{ "(SELECT prefix FROM %s WHERE starts_with(name, prefix))" % exclusive if exclusive
        else "CAST(NULL AS VARCHAR)" }} AS exclusive
FROM {{ items }}
{% endmacro %}
