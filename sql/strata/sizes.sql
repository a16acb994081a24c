{# Basket size as a stratum. Among baskets of one whole size any item crowds out any other, so there
   are two ways to compare like with like, and a claim needs both.

   The first counts a basket's items other than those of the shorter side. If the items are dealt at
   random, keeping each basket's size and each item's count, the sides are exactly independent within
   those strata, for any catalogue, and whether or not empty baskets are recorded. How many of the
   side's items a basket holds follows, by inclusion and exclusion, from the counts of its subsets.

   The second keeps the whole size and allows for the crowding. It is approximate, but is not misled
   by items that suit small or large baskets, and needs no baskets of neighbouring sizes. #}
{% from "mining/limits.sql" import in_words %}
{% from "strata/cells.sql" import leaning_negative %}

{# With several item columns, which have `prefixes`, sizes that hardly differ tell only of missing values. #}
{% macro one_size_fault(baskets, prefixes) %}
SELECT concat(
    CASE WHEN min(size) = max(size) THEN 'Every' ELSE 'But for missing values, every' END, ' basket has the size ',
        max(size),
    ', so basket_size cannot be behind any rule. Stratify by a column.'
) AS fault
FROM {{ baskets }}
HAVING min(size) = max(size){{ " OR (4 * var_pop(size) < avg(size) - 1 AND max(size) <= len(%s))" % (prefixes | literal)
    if prefixes }}
{% endmacro %}

{% macro terms_fault(parts, most) %}
SELECT concat(
    'Stratifying these rules by basket_size takes ', {{ in_words("terms") }},
        ' counts of their subsets, and the limit is ',
    {{ in_words(most) }}, '. Keep fewer or shorter rules, with top or max_len.'
) AS fault
FROM (SELECT sum(pow(2, len(free))) AS terms FROM {{ parts }}) AS needed
WHERE terms > {{ most }}
{% endmacro %}

{# In: the sides of rules. Out: each shorter side with each set that its 2x2 tables count, numbered. #}
{% macro parts(sides) %}
SELECT CAST(row_number() OVER () AS INTEGER) AS node, *,
    list_filter(shorter, lambda item: NOT list_contains(held, item)) AS free
FROM (SELECT DISTINCT grp, shorter, unnest([shorter, longer, items, []]) AS held FROM {{ sides }} WHERE rule = test)
{% endmacro %}

{# In: parts. Out: each with every choice of the shorter side's other items; the number chosen, and
   the number of that side's items in all. #}
{% macro terms(parts) %}
SELECT node, grp, CAST(bit_count(choice) AS INTEGER) AS chosen, len(shorter) - len(free) + bit_count(choice) AS length,
    list_sort(list_concat(held, list_filter(free, lambda item, place: (choice >> (place - 1)) & 1 = 1)), 'ASC') AS items
FROM (SELECT *, unnest(range(CAST(1 AS BIGINT) << len(free))) AS choice FROM {{ parts }})
{% endmacro %}

{# In: the terms of parts, and their counts by whole size. Out: each part's count by the number of
   items other than the shorter side's. The new stratum is the first of its family << 32, plus that number.
   With x marking a basket's items beyond a term's, a term of k chosen items weighs (1 - x)^k. #}
{% macro counts(terms, nodes, counts, labels, strata) %}
WITH RECURSIVE binomials AS (
    SELECT 0 AS chosen, CAST([1] AS BIGINT[]) AS weights
    UNION ALL
    SELECT chosen + 1, list_transform(list_append(weights, 0), lambda weight,
        place: weight - list_prepend(0, weights)[place])
    FROM binomials
    WHERE chosen < (SELECT max(chosen) FROM {{ terms }})
),
weights AS (SELECT chosen, unnest(weights) AS weight, unnest(range(chosen + 1)) AS shift FROM binomials),
sizes AS (
    SELECT stratum, (CAST(min(stratum) OVER (PARTITION BY {{ (["grp"] + strata) | join(", ") }}) AS BIGINT) << 32)
        + size AS sized
    FROM {{ labels }}
),
counts AS (SELECT node, sized, count FROM {{ counts }} AS counts JOIN sizes USING (stratum)),
terms AS MATERIALIZED (
    SELECT terms.node, shift - length AS shift, weight, coalesce(nodes.node, -1 - grp) AS counted
    FROM {{ terms }} AS terms
    JOIN weights USING (chosen)
    LEFT JOIN {{ nodes }} AS nodes USING (items)
)
SELECT terms.node, sized + shift AS stratum, CAST(sum(count * weight) AS BIGINT) AS count
FROM counts
JOIN terms ON terms.counted = counts.node
GROUP BY terms.node, sized + shift
HAVING sum(counts.count * weight) > 0
{% endmacro %}

{# In: the sides of rules, and their parts. Out: each test's nodes among those. #}
{% macro tests(sides, parts) %}
SELECT test, one.node AS shorter_node, other.node AS longer_node, joint.node AS joint_node, total.node AS total_node
FROM (SELECT * FROM {{ sides }} WHERE rule = test) AS sides
-- Every set has its node. Given inner joins, DuckDB 1.4 crosses these tables.
LEFT JOIN {{ parts }} AS one ON one.shorter = sides.shorter AND one.held = sides.shorter
LEFT JOIN {{ parts }} AS other ON other.shorter = sides.shorter AND other.held = sides.longer
LEFT JOIN {{ parts }} AS joint ON joint.shorter = sides.shorter AND joint.held = sides.items
LEFT JOIN {{ parts }} AS total ON total.shorter = sides.shorter AND len(total.held) = 0
{% endmacro %}

{# In: the counts of parts. Out: those of the empty parts, which count all of a stratum's baskets. #}
{% macro totals(counts, parts) %}
SELECT * FROM {{ counts }} WHERE node IN (SELECT node FROM {{ parts }} WHERE len(held) = 0)
{% endmacro %}

{# In: lines, and their baskets. Out: grp, size, item, and the item's count in the baskets of that size. #}
{% macro item_counts(lines, baskets, shape) %}
{% set basket = ("grp, " if shape.grouped else "") ~ shape.keys | join(", ") %}
-- DISTINCT is slow, and most baskets repeat no item.
SELECT grp, size, item, CAST(sum(weight) AS DOUBLE) AS count
FROM (
{% for repeats in (false, true) %}
    {{ "UNION ALL SELECT DISTINCT" if repeats else "SELECT" }} baskets.grp, {{ shape.keys | join(", ") }}, size,
        baskets.weight, item
    FROM (SELECT {{ basket }}, item FROM {{ lines }} WHERE item IS NOT NULL) AS held
    JOIN (SELECT * FROM {{ baskets }} WHERE {{ "NOT " if not repeats }}repeats) AS baskets USING ({{ basket }})
{% endfor %}
) AS mentions
GROUP BY grp, size, item
{% endmacro %}

{# In: those counts. Out: grp, size, and the `overlap`: how many items two baskets of that size share on average,
   which is the sum of the items' squared shares. #}
{% macro overlaps(counts) %}
SELECT grp, size, shared / n / (n - 1) AS overlap
FROM (
    SELECT grp, size, sum(count) / size AS n, sum(count * (count - 1)) AS shared FROM {{ counts }} GROUP BY grp, size
) AS sums
WHERE n > 1
{% endmacro %}

{# In: tables by whole size. Out: the same, as if the baskets without the shorter side had one item
   fewer too, for the tests where that side is one item.

   Among baskets of k items, two unrelated ones have the odds ratio (k - 1) / k * (M - k + 1) / (M - k + 2),
   if there are M others, all equally likely. For unequal ones, 1 / M is their `concentration`. A size
   that takes most of the catalogue says too little, and is left out. #}
{% macro uncrowded(cells, tests, labels, overlaps) %}
WITH shares AS (
    SELECT cells.*, size, overlap, longer_length, shorter / n AS one, {{ each_item("longer / n") }} AS other,
        {{ each_item("(longer - joint) / (n - shorter)") }} AS apart
    FROM {{ cells }} AS cells
    JOIN {{ tests }} AS tests ON tests.test = cells.test
    JOIN (SELECT stratum, size, overlap FROM {{ labels }} AS labels
        JOIN {{ overlaps }} AS sized USING (grp, size)) AS shared
        ON shared.stratum = cells.stratum
    WHERE shorter_length = 1 AND size > longer_length AND shorter < n
),
others AS (
    SELECT *, greatest(overlap - one * one - other * other, 0) / pow(size - one - other, 2) AS concentration FROM shares
),
crowded AS (
    SELECT *, (size - 1e0) / size * (1 - (size - 1) * concentration) / (1 - (size - 2) * concentration) AS odds
    FROM others
    WHERE size * concentration <= 1
)
SELECT test, stratum, joint, shorter,
    joint + (longer - joint) * greatest(0, 1 - longer_length * (1 - odds / (1 - apart + apart * odds))) AS longer, n
FROM crowded
{% endmacro %}

{# At a fixed size, an item that is bought with companions leaves less room, and so would seem to avoid the rest.
   In: the tables by the size without the shorter side. Out: those by the size without either, for the tests that
   lean negative. In them, no appetite can make a lean negative (Rosenbaum), and company does so far less. #}
{% macro without_both(cells, tests) %}
WITH negative AS MATERIALIZED (
    SELECT cells.*, longer_length FROM {{ cells }} AS cells JOIN {{ tests }} AS tests ON tests.test = cells.test
    WHERE cells.test IN ({{ leaning_negative(cells) }})
)
SELECT held.test, held.joint, held.joint + lacking.shorter - lacking.joint AS shorter, held.longer,
    held.longer + lacking.n - lacking.longer AS n
FROM negative AS held
JOIN negative AS lacking ON lacking.test = held.test AND lacking.stratum = held.stratum - held.longer_length
{% endmacro %}

{# The share of a typical item of the longer side, from that of the whole side. #}
{% macro each_item(share) -%}
CASE longer_length WHEN 1 THEN {{ share }} ELSE pow({{ share }}, 1e0 / longer_length) END
{%- endmacro %}
