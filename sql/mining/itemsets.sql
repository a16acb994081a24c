{# Reads the frequent, closed or maximal itemsets off the prefix tree: grp, members, count. #}
{% from "mining/limits.sql" import subsets %}

{# Out: each branching node's own `members`, and the perfect extensions that it has `carried`.
   Its itemsets are its own items with any of the carried ones, all with the same count. #}
{% macro paths(nodes, items, roots, required, sets) %}
WITH RECURSIVE nodes AS (
    SELECT nodes.node, nodes.parent, nodes.count, nodes.perfect, items.member
    FROM {{ nodes }} AS nodes
    JOIN {{ items }} AS items USING (item)
),
perfect AS MATERIALIZED (
    SELECT parent AS node, {{ sets.gather("member") }} AS carried FROM nodes WHERE perfect GROUP BY parent
),
branches AS MATERIALIZED (
    SELECT node, parent, count, member, coalesce(carried, {{ sets.empty() }}) AS carried
    FROM nodes
    LEFT JOIN perfect USING (node)
    WHERE NOT nodes.perfect
),
paths AS (
    SELECT node, grp, count, {{ "(SELECT members FROM %s)" % required if required else sets.empty() }} AS members,
        coalesce(carried, {{ sets.empty() }}) AS carried
    FROM {{ roots }} AS roots
    LEFT JOIN perfect USING (node)
    UNION ALL
    SELECT branches.node, paths.grp, branches.count, {{ sets.add("paths.members", "branches.member") }},
        {{ sets.union("paths.carried", "branches.carried") }}
    FROM paths
    JOIN branches ON branches.parent = paths.node
)
SELECT * FROM paths
{% endmacro %}

{# Out: how many itemsets the paths stand for. #}
{% macro total(paths, sets, max_len) %}
SELECT coalesce(sum(paths * ({{ subsets("free", max_len and "(%s - length)" % max_len) }}
    - CAST(length = 0 AS INTEGER))), 0)
FROM (SELECT {{ sets.length("members") }} AS length, {{ sets.length("carried") }} AS free, count(*) AS paths
    FROM {{ paths }} GROUP BY ALL) AS shapes
{% endmacro %}

{# Out: every frequent itemset, by taking or leaving each carried item. #}
{% macro frequent(paths, sets, max_len) %}
{{ by_steps(paths, sets, max_len) if max_len or sets.are_integers else at_once(paths) }}
{% endmacro %}

{# Sorting lists is slow, so each path's is sorted once. A bit of the `choice` then stands for each carried
   item, and the lowest for the path's own. A marked member has the number of its bit in its last six. #}
{% macro at_once(paths) %}
WITH marked AS (
    SELECT grp, count, len(members) AS own, len(carried) AS free, list_transform(
        list_sort(list_concat(members, carried), 'ASC'),
        lambda member: CAST(member AS BIGINT) * 64 + coalesce(list_position(carried, member), 0)
    ) AS marked
    FROM {{ paths }}
    WHERE len(carried) > 0
),
chosen AS (
    SELECT grp, count, marked,
        unnest(range(CASE WHEN own > 0 THEN 1 ELSE 3 END, CAST(2 AS BIGINT) << free, 2)) AS choice
    FROM marked
)
SELECT grp, list_transform(
    list_filter(marked, lambda member: (choice >> (member & 63)) & 1 = 1), lambda member: CAST(member >> 6 AS INTEGER)
) AS members, count
FROM chosen
UNION ALL
SELECT grp, list_sort(members, 'ASC'), count FROM {{ paths }} WHERE len(carried) = 0 AND len(members) > 0
{% endmacro %}

{# This makes no set that is too long, and is the quicker where sets are integers. #}
{% macro by_steps(paths, sets, max_len) %}
WITH RECURSIVE choices AS (
    SELECT grp, count, members, carried, TRUE AS fresh
    FROM {{ paths }}
    WHERE {{ sets.length("carried") }} > 0
    UNION ALL
    SELECT grp, count, CASE WHEN take THEN {{ sets.add("members", sets.first("carried")) }} ELSE members END,
        {{ sets.rest("carried") }}, take
    FROM choices, (VALUES (TRUE), (FALSE)) AS options (take)
    WHERE {{ sets.length("carried") }} > CASE WHEN take THEN 0 ELSE 1 END
{% if max_len %}
        AND {{ sets.length("members") }} < {{ max_len }}
{% endif %}
),
found AS (
    SELECT grp, count, members FROM {{ paths }} WHERE {{ sets.length("carried") }} = 0
    UNION ALL
    SELECT grp, count, members FROM choices WHERE fresh
)
SELECT grp, {{ sets.tidy("members") }} AS members, count
FROM found
WHERE {{ sets.length("members") }} {{ "BETWEEN 1 AND %s" % max_len if max_len else "> 0" }}
{% endmacro %}

{# Out: each path with all that it carries, less those that a child, or a sibling's child, shows at
   once not to be `closed`, or else not maximal. All that are, are among them. #}
{% macro closures(paths, nodes, sets, closed) %}
WITH extended AS (
{% if closed %}
    SELECT siblings.node
    FROM {{ nodes }} AS children
    JOIN {{ nodes }} AS siblings ON siblings.node = children.sibling AND siblings.count = children.count
{% else %}
    SELECT parent AS node FROM {{ nodes }} WHERE NOT perfect
    UNION ALL
    SELECT sibling FROM {{ nodes }}
{% endif %}
)
SELECT node, grp, {{ sets.tidy(sets.union("members", "carried")) }} AS members, paths.members AS own, count
FROM {{ paths }} AS paths
ANTI JOIN extended USING (node)
WHERE {{ sets.length("members") }} + {{ sets.length("carried") }} > 0
{% endmacro %}

{# Out: the itemset of this length that is nearest to its group's min_count. #}
{% macro nearest_miss(itemsets, groups, length, sets, dictionary) %}
SELECT CAST({{ sets.names("members") }} AS VARCHAR[]) AS names, count, CAST(count AS DOUBLE) / n AS support
FROM (
    SELECT * FROM {{ itemsets }} AS itemsets JOIN {{ groups }} AS groups USING (grp)
    WHERE {{ sets.length("members") }} = {{ length }}
    ORDER BY CAST(count AS DOUBLE) / min_count DESC, {{ sets.sort_key("members") }} ASC
    LIMIT 1
), {{ dictionary }} AS dictionary
{% endmacro %}

{% macro no_threshold(groups) %}
SELECT * REPLACE (1 AS min_count) FROM {{ groups }}
{% endmacro %}
