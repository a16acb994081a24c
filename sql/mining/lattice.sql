{# The lattice of frequent itemsets. Each is numbered in the order of its items' names, and a rule's
   side is such a number, which joins and sorts far faster than a set. #}

{# In: counted itemsets. Out: id, grp, members, count, length; each group's empty one too. #}
{% macro numbered(itemsets, groups, sets) %}
WITH counted AS (
    SELECT grp, members, count FROM {{ itemsets }}
    UNION ALL
    SELECT grp, {{ sets.empty() }}, n FROM {{ groups }}
)
SELECT CAST(row_number() OVER (ORDER BY {{ sets.sort_key("members") }} ASC) AS INTEGER) AS id, grp, members, count,
    CAST({{ sets.length("members") }} AS INTEGER) AS length
FROM counted
{% endmacro %}

{# Out: each `whole` itemset with each `member` that is `allowed` to leave it, what is the `rest`
   without that, and how many such members come `later`. #}
{% macro edges(lattice, sets, dictionary, allowed=none) %}
WITH listed AS (
    SELECT lattice.*, {{ sets.members(sets.common("lattice.members", "allowed.members")) if allowed
        else sets.members("lattice.members") }} AS movable
    FROM {{ lattice }} AS lattice, {{ dictionary }} AS dictionary{{ ", %s AS allowed" % allowed if allowed }}
),
wholes AS (
    SELECT id, grp, members, count, unnest(movable) AS member, unnest(range(len(movable) - 1, -1, -1)) AS later
    FROM listed
)
SELECT wholes.id AS whole, wholes.count AS whole_count, member, CAST(later AS INTEGER) AS later, rests.id AS rest,
    rests.count AS rest_count
FROM wholes
JOIN {{ lattice }} AS rests ON rests.grp = wholes.grp AND rests.members = {{ sets.remove("wholes.members", "member") }}
{% endmacro %}

{# Out: the `name`, a list, of each `member`: here the number that a side can be. #}
{% macro names(lattice, sets, dictionary) %}
SELECT id AS member, {{ sets.names("lattice.members") }} AS name
FROM {{ lattice }} AS lattice, {{ dictionary }} AS dictionary
{% endmacro %}

{# Out: the same as grp, member and `items`, by their numbers, for the sides of these rules. #}
{% macro side_items(lattice, rules, items, sets, dictionary) %}
SELECT grp, id AS member, list_sort(list(item), 'ASC') AS items
FROM (
    SELECT id, grp, unnest({{ sets.members("lattice.members") }}) AS member
    FROM (SELECT * FROM {{ lattice }} WHERE id IN (SELECT unnest([lhs, rhs]) FROM {{ rules }})) AS lattice,
        {{ dictionary }} AS dictionary
) AS mentions
JOIN {{ items }} AS items USING (grp, member)
GROUP BY grp, id
{% endmacro %}

{# Out: `any_count`, the baskets that hold any of a set's items. By inclusion and exclusion, `count`
   is of the baskets that lack the set's last `absent` items and hold its others. #}
{% macro unions(lattice, edges, groups) %}
WITH RECURSIVE lacking AS (
    SELECT id, 0 AS absent, count FROM {{ lattice }}
    UNION ALL
    SELECT wholes.id, wholes.absent + 1, rests.count - wholes.count
    FROM lacking AS wholes
    JOIN {{ edges }} AS edges ON edges.whole = wholes.id AND edges.later = wholes.absent
    JOIN lacking AS rests ON rests.id = edges.rest
)
SELECT lattice.grp, lattice.members, groups.n - lacking.count AS any_count
FROM lacking
JOIN {{ lattice }} AS lattice ON lattice.id = lacking.id AND lattice.length = lacking.absent
JOIN {{ groups }} AS groups ON groups.grp = lattice.grp
{% endmacro %}

{# A search from anchors passes over the itemsets without one, which the other side of a rule needs.
   Out: grp, members, and the same as sorted `items`. #}
{% macro unanchored(itemsets, anchors, items, sets, dictionary) %}
WITH remainders AS (
    SELECT DISTINCT grp, {{ sets.minus("itemsets.members", "anchors.members") }} AS members
    FROM {{ itemsets }} AS itemsets, {{ anchors }} AS anchors
),
mentions AS (
    SELECT grp, members, unnest({{ sets.members("members") }}) AS member
    FROM (SELECT * FROM remainders ANTI JOIN {{ itemsets }} AS found USING (grp, members)) AS missing,
        {{ dictionary }} AS dictionary
)
SELECT grp, members, list_sort(list(item), 'ASC') AS items FROM mentions JOIN {{ items }} AS items USING (grp, member)
GROUP BY grp, members
{% endmacro %}

{% macro with_unanchored(itemsets, unanchored, nodes, counts) %}
SELECT grp, members, count FROM {{ itemsets }}
UNION ALL
SELECT grp, members, count FROM {{ unanchored }} AS unanchored JOIN {{ nodes }} AS nodes USING (items)
JOIN {{ counts }} AS counts USING (node)
{% endmacro %}
