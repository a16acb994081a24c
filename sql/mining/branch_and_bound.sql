{# The search for the best itemsets, on the miner's prefix tree. #}
{% from "mining/bounds.sql" import reaches %}

{# Out: the groups of a trial: their least count is that of their commonest `items`, over `divisor`.
   With `only_higher`, just the groups where that is above the least count that they have. #}
{% macro trial_groups(groups, frequencies, items, divisor, only_higher=false) %}
SELECT groups.* REPLACE (greatest(min_count, start) AS min_count)
FROM {{ groups }} AS groups
LEFT JOIN (SELECT grp, max(mentions, {{ items }})[-1] // {{ divisor }} AS start FROM {{ frequencies }}
    GROUP BY grp) AS starts USING (grp)
{% if only_higher %}
WHERE start > groups.min_count
{% endif %}
{% endmacro %}

{# Out: how far apart the least counts of a trial and of the exact search lie. #}
{% macro saving(trial, exact) %}
SELECT max(CAST(trial.min_count AS DOUBLE) / exact.min_count) FROM {{ trial }} AS trial
JOIN {{ exact }} AS exact USING (grp)
{% endmacro %}

{# Out: the first level's nodes, with all that a measure needs to know of them. #}
{% macro singles(nodes, items, groups) %}
SELECT nodes.*, grp, n, [member] AS members, 1 AS length, ln(CAST(nodes.count AS DOUBLE) / n) AS log_ep,
    nodes.count AS least_count, nodes.count AS greatest_count, nodes.count AS any_count,
    member AS last_member, nodes.count AS last_count
FROM {{ nodes }} AS nodes
JOIN {{ items }} AS items USING (item)
JOIN {{ groups }} AS groups USING (grp)
{% endmacro %}

{# The same for a later level. any_count is exact for a pair, and beyond that the most that it can be. #}
{% macro grown(nodes, above) %}
SELECT nodes.*, parents.grp, parents.n, list_append(parents.members, siblings.last_member) AS members,
    parents.length + 1 AS length,
    parents.log_ep + ln(CAST(siblings.last_count AS DOUBLE) / parents.n) AS log_ep,
    least(parents.least_count, siblings.last_count) AS least_count,
    greatest(parents.greatest_count, siblings.last_count) AS greatest_count,
    least(parents.any_count + siblings.last_count - nodes.count, parents.n) AS any_count,
    siblings.last_member, siblings.last_count
FROM {{ nodes }} AS nodes
JOIN {{ above }} AS parents ON parents.node = nodes.parent
JOIN {{ above }} AS siblings ON siblings.node = nodes.sibling
{% endmacro %}

{# Out: the itemsets, with any_count the least that it can be. #}
{% macro least_union(itemsets) %}
SELECT * REPLACE (CASE WHEN length = 2 THEN any_count ELSE greatest_count END AS any_count) FROM {{ itemsets }}
{% endmacro %}

{# Out: for each node, the best set that it could grow into. A node grows only by its siblings' last
   items, so no superset has a higher count, or a lower ep than with the rarest of those added until
   it has no more `room`. Of the siblings that make a set, the one of the lowest count is its head. #}
{% macro upper_bounds(nodes, room, heads) %}
{% if heads %}
-- The set has one of these heads, whose count it cannot pass.
WITH spans AS (SELECT parent, min(count) AS least_head, max(count) AS greatest_head FROM {{ heads }} GROUP BY parent),
pool AS (
    SELECT nodes.* REPLACE (least(count, greatest_head) AS count)
    FROM {{ nodes }} AS nodes
    JOIN spans USING (parent)
    WHERE nodes.count >= least_head
),
{% else %}
-- The node is the head.
WITH pool AS (SELECT * FROM {{ nodes }}),
{% endif %}
additions AS (
    SELECT node, parent, grp, n, count, log_ep, least_count, greatest_count,
        min(last_count) OVER others AS rarest, sum(ln(CAST(last_count AS DOUBLE) / n)) OVER others AS log_ep_of_all
    FROM pool
    WINDOW others
        AS (PARTITION BY parent{{ " ORDER BY count DESC, node ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"
        if not heads }})
)
SELECT node, parent, grp, n, count, CAST(NULL AS INTEGER) AS length,
    -- Held at independence or above, where every measure rises with the count.
    least(log_ep + greatest({{ "%d * ln(CAST(rarest AS DOUBLE) / n), " % room if room }}log_ep_of_all),
        ln(CAST(count AS DOUBLE) / n)) AS log_ep,
    least(least_count, rarest) AS least_count, greatest_count, greatest_count AS any_count
FROM additions
WHERE rarest IS NOT NULL
{% endmacro %}

{# Out: the nodes that are among the `promising`, or none. #}
{% macro survivors(nodes, promising=none) %}
SELECT * FROM {{ nodes }} {{ "SEMI JOIN %s USING (node)" % promising if promising else "LIMIT 0" }}
{% endmacro %}

{# Out: the best `width` nodes of each group. #}
{% macro beam(rated, width) %}
SELECT * EXCLUDE (corrsql_merit) FROM {{ rated }}
QUALIFY row_number() OVER (PARTITION BY grp ORDER BY corrsql_merit DESC) <= {{ width }}
{% endmacro %}

{# Out: the itemsets of at least `min_len` items, sorted. #}
{% macro long_enough(itemsets, min_len) %}
SELECT grp, list_sort(members, 'ASC') AS members, count FROM {{ itemsets }} WHERE len(members) >= {{ min_len }}
{% endmacro %}

{# A macro cannot bound each level, so it bounds all that starts with one item.
   Out: the items, each with the lowest count of any item in such a set: its own, or a later one's. #}
{% macro with_rarest(items, counts) %}
SELECT *, min(count) OVER (PARTITION BY grp ORDER BY item DESC) AS rarest FROM {{ items }} AS items
JOIN {{ counts }} AS counts USING (item)
{% endmacro %}

{# Out: the best that a set can be with each count of the `ladder`, when none of its items is rarer than
   `rarest`. Only above independence is every measure sure to rise with the count. #}
{% macro ideals_by_rarest(items, ladder) %}
SELECT grp, rarest, n, count, length, length * ln(CAST(rarest AS DOUBLE) / n) AS log_ep,
    rarest AS least_count, rarest AS greatest_count, rarest AS any_count
FROM (SELECT DISTINCT grp, rarest FROM {{ items }}) AS items
JOIN (SELECT grp, n, count, length FROM {{ ladder }}) AS ladder USING (grp)
WHERE count <= rarest AND ln(CAST(count AS DOUBLE) / n) >= length * ln(CAST(rarest AS DOUBLE) / n)
{% endmacro %}

{# Out: the items, with min_count raised past the counts at which nothing that they start could reach
   the floor. An item that can start nothing stays frequent, since it may follow a rarer one. #}
{% macro bounded_items(items, ideals, floors) %}
WITH too_rare AS (
    SELECT grp, rarest, max(count) AS too_few
    FROM {{ ideals }} AS ideals
    JOIN (SELECT grp, floor FROM {{ floors }}) AS floors USING (grp)
    WHERE NOT {{ reaches() }}
    GROUP BY grp, rarest
)
SELECT items.* EXCLUDE (count, rarest) REPLACE (greatest(min_count,
    least(coalesce(too_few, 0) + 1, count)) AS min_count)
FROM {{ items }} AS items
LEFT JOIN too_rare USING (grp, rarest)
{% endmacro %}
