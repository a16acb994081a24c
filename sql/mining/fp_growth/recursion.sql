{% import "mining/fp_growth/level.sql" as level %}
{% import "mining/tree.sql" as prefixes %}
{% from "transactions/basket_masks.sql" import words %}
{% macro recursion(nodes, baskets, layout, tree, maximal, leads, most_nodes, most_candidates, most_rows) %}
{% set width, closed, deepest = layout.width, tree.only_closed, tree.deepest %}
{% set room = deepest and "(%s - (SELECT max(depth) FROM nodes))" % deepest %}
{% set of_a_node = "node, item, count, min_count, perfect, sibling" %}
-- In: the first level's nodes, and the roots' baskets. Out: the levels below. The recursion holds a level's
-- nodes, and with no `node`, their parents' projections. It stops at a level that is too large: `parked`.
WITH RECURSIVE held AS (
    SELECT CAST(parent AS INTEGER) AS parent, {{ of_a_node }}, 1 AS depth,
        CAST({{ tree.last_node }} AS BIGINT) AS last_node, CAST(0 AS BIGINT) AS candidates, FALSE AS parked,
        grp, weight, {{ level.masks(width, closed) }}
    FROM (SELECT * FROM {{ nodes }} UNION ALL BY NAME SELECT * FROM {{ baskets }})
    UNION ALL (
        WITH nodes AS MATERIALIZED (
            SELECT * FROM held WHERE node IS NOT NULL AND NOT parked{{ " AND depth < %s" % deepest if deepest }}
        ),
        baskets AS (SELECT parent, grp, weight, {{ level.masks(width, closed) }} FROM held WHERE node IS NULL),
        pruned AS ({{ level.prune("nodes", "baskets", layout, closed, maximal, "depth > 1 OR %s" % leads) }}),
        projected AS MATERIALIZED ({{ level.project("nodes", "pruned", layout, closed) }}),
        counted AS ({{ level.count("projected", layout, tree.encoding.transactions.least_count, closed) }}),
        born AS MATERIALIZED (
            {{ prefixes.next_level("counted", "nodes", "(SELECT max(last_node) FROM nodes)", tree.carry, false) }}
        ),
        outlook AS (
            SELECT max(depth) + 1 AS depth, max(last_node) + (SELECT count(*) FROM born) AS last_node,
                ({{ prefixes.joins("(%s)" % prefixes.branching("born")) }}) AS joins,
                ({{ level.load("projected", width) }}) AS next_rows,
                ({{ prefixes.sure_itemsets("born", "nodes", room) if tree.of_all else 0 }}) AS sure
            FROM nodes
        )
        SELECT parent, {{ of_a_node }}, depth, last_node, CAST(least(greatest(joins, sure), 1e18) AS BIGINT),
            greatest(last_node, sure) > {{ most_nodes }} OR joins > {{ most_candidates }}
                OR next_rows > {{ most_rows }},
            grp, weight, {{ level.masks(width, closed) }}
        FROM (SELECT * FROM born UNION ALL BY NAME SELECT * FROM projected), outlook
    )
)
SELECT parent, {{ of_a_node }}, depth, candidates, parked FROM held WHERE depth > 1 AND node IS NOT NULL
{% endmacro %}
