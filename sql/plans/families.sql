{# Families: items that all go with one another, for which one finding can speak.

   The `found` rules are numbered by corrsql_place, the best first. Among all the `judged` ones, a pair with
   corrsql_links set joins its two items in a family. #}

{# Out: grp, name, and the `item`, a number in the order of the names. #}
{% macro items(judged) %}
SELECT grp, name, CAST(row_number() OVER (ORDER BY grp ASC, name ASC) AS INTEGER) AS item
FROM (
    SELECT DISTINCT grp, name
    FROM (
        SELECT grp, unnest(list_concat(corrsql_lhs, corrsql_rhs)) AS name
        FROM {{ judged }}
        WHERE corrsql_links OR corrsql_fate = 'found'
    ) AS mentions
) AS names
{% endmacro %}

{% macro mentions(found, items) %}
SELECT place, length, item
FROM (
    SELECT corrsql_place AS place, grp, len(corrsql_lhs) + 1 AS length,
        unnest(list_concat(corrsql_lhs, corrsql_rhs)) AS name
    FROM {{ found }}
) AS mentions
JOIN {{ items }} AS items USING (grp, name)
{% endmacro %}

{% macro links(judged, items) %}
SELECT one, other, max(strength) AS strength
FROM (
    SELECT unnest([lhs.item, rhs.item]) AS one, unnest([rhs.item, lhs.item]) AS other, corrsql_strength AS strength
    FROM {{ judged }} AS judged
    JOIN {{ items }} AS lhs ON lhs.grp = judged.grp AND lhs.name = corrsql_lhs[1]
    JOIN {{ items }} AS rhs ON rhs.grp = judged.grp AND rhs.name = corrsql_rhs[1]
    WHERE corrsql_links
) AS both_ways
GROUP BY one, other
{% endmacro %}

{% macro seeds(mentions) %}
SELECT place, list(item) AS items FROM {{ mentions }} GROUP BY place
{% endmacro %}

{# Out: each family that can grow, with the item that is linked to most of it, and to over half. #}
{% macro grown(families, links) %}
SELECT families.place, list_append(items, other) AS items
FROM (
    SELECT place, other, count(*) AS links, sum(strength) AS strength
    FROM (SELECT place, len(items) AS size, unnest(items) AS one FROM {{ families }}) AS members
    JOIN {{ links }} AS links USING (one)
    GROUP BY place, other
    HAVING 2 * count(*) > max(size)
) AS candidates
JOIN {{ families }} AS families ON families.place = candidates.place
WHERE NOT list_contains(items, other)
QUALIFY row_number() OVER (PARTITION BY families.place ORDER BY links DESC, round(strength, 6) DESC, other ASC) = 1
{% endmacro %}

{# In: the families at every step. Out: place, item. #}
{% macro members(families) %}
SELECT place, unnest(items) AS item
FROM (
    SELECT * FROM {{ families }} QUALIFY row_number() OVER (PARTITION BY place ORDER BY len(items) DESC) = 1
) AS whole
{% endmacro %}

{# Out: each `better` rule, and each `worse` one whose items all lie in its family. #}
{% macro covers(members, mentions) %}
SELECT members.place AS better, mentions.place AS worse
FROM {{ members }} AS members
JOIN {{ mentions }} AS mentions ON mentions.item = members.item AND mentions.place > members.place
GROUP BY members.place, mentions.place
HAVING count(*) = max(length)
{% endmacro %}

{% macro waiting(found) %}
SELECT corrsql_place AS place, FALSE AS is_kept FROM {{ found }}
{% endmacro %}

{# Only a rule that is kept can take another in, or that one would be lost. So a round keeps the rules that no waiting
   one covers, and drops those that they cover. Out: the rules that are kept, and those that still wait. #}
{% macro folded(round, covers) %}
WITH waiting AS (SELECT place FROM {{ round }} WHERE NOT is_kept),
threats AS (SELECT * FROM {{ covers }} WHERE better IN (SELECT place FROM waiting)),
marked AS (SELECT place, place NOT IN (SELECT worse FROM threats) AS is_kept FROM waiting)
SELECT *
FROM marked
WHERE place NOT IN (SELECT worse FROM threats WHERE better IN (SELECT place FROM marked WHERE is_kept))
{% endmacro %}

{# Two of the `best` families that share an item may be one, of which some links were not checked yet. Out: the
   `itemset` of each pair across them, which is a `member` of a search's `names`. #}
{% macro bridges(best, members, items, names) %}
WITH listed AS MATERIALIZED (
    SELECT place, item, name
    FROM {{ members }} AS members
    JOIN {{ items }} AS items USING (item)
    WHERE place IN (SELECT corrsql_found FROM {{ best }})
),
touching AS (
    SELECT DISTINCT one.place, other.place AS other_place
    FROM listed AS one
    JOIN listed AS other ON other.item = one.item AND other.place <> one.place
)
SELECT member AS itemset
FROM touching
JOIN listed AS one ON one.place = touching.place
JOIN listed AS other ON other.place = touching.other_place
JOIN (SELECT member, name[1] AS one, name[2] AS other FROM {{ names }} WHERE len(name) = 2) AS pairs
    ON pairs.one = one.name AND pairs.other = other.name
{% endmacro %}

{# Out: the `best` rules with their families' names. #}
{% macro named(best, members, items) %}
SELECT best.*, families.family
FROM {{ best }} AS best
JOIN (
    SELECT place, list(name ORDER BY item ASC) AS family
    FROM {{ members }} AS members
    JOIN {{ items }} AS items USING (item)
    WHERE place IN (SELECT corrsql_found FROM {{ best }})
    GROUP BY place
) AS families ON families.place = best.corrsql_found
{% endmacro %}

{# What follows an item need not go with it, so such a rule's family is its own items. #}
{% macro own(best) %}
SELECT *, list_sort(list_transform(list_concat(corrsql_lhs, corrsql_rhs), lambda one: one.name), 'ASC') AS family
FROM {{ best }}
{% endmacro %}
