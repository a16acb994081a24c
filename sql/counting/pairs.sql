{# Counts pairs from basket lists. A pair belongs to its earlier item, whose node is its `parent`. #}

{# The remainder changes no value. It proves their range to DuckDB, which then counts in an array, not a hash table. #}
{% macro in_array(number, size) %}CAST({{ number }} AS UINTEGER) % CAST({{ size }} AS UINTEGER){% endmacro %}
{% macro total(weighted) %}{{ "CAST(sum(weight) AS BIGINT)" if weighted else "count(*)" }}{% endmacro %}

{# Each parent has a row of `width` buckets, in which its partners share places. #}
{% macro place(partner, width) %}({{ partner }} & {{ width - 1 }}){% endmacro %}

{# A lookup table that the optimiser estimates at one row, so that it builds the hash table on this side. It
   underestimates the unnested baskets, and might otherwise build it on them. #}
{% macro lookup(table, entry) %}(SELECT unnest(list({{ entry }})) AS entry FROM {{ table }}){% endmacro %}

{# In: baskets, and perhaps the only items that are `parents`. Out: parent, weight, `items`: each
   basket once for each of its items, with at least `shortest` that follow it. In a projection,
   `nested`, the parents are the nodes of the level that it was made for. With a `sieve`, only the
   partners that pass it are left. #}
{% macro tails(baskets, parents, nested=false, shortest=1, sieve=none, width=none) %}
{% set parent, tail = "nodes.node" if nested else "head", "items[position + 1:]" %}
SELECT {{ parent }} AS parent, weight,
    {{ "list_filter(%s, lambda partner: get_bit(is_full, %s) = 1)" % (tail, place("partner", width)) if sieve
        else tail }} AS items
FROM (
    SELECT *, items[position] AS head
    FROM (SELECT *, unnest(range(1, len(items){{ " - %d" % (shortest - 1) if shortest > 1 }})) AS position
        FROM {{ baskets }})
) AS placed
{% if nested %}
JOIN {{ parents }} AS nodes ON nodes.parent = placed.parent AND nodes.item = head AND NOT nodes.perfect
{% elif parents and not sieve %}
SEMI JOIN {{ lookup(parents, "item") }} AS parents ON entry = head
{% endif %}
{% if sieve %}
JOIN (
    SELECT entry['parent'] AS parent, entry['is_full'] AS is_full
    FROM {{ lookup(sieve, "{'parent': parent, 'is_full': is_full}") }} AS entries
) AS sieve ON sieve.parent = {{ parent }}
{% endif %}
{% endmacro %}

{# In: tails or projections. Out: parent, item, count, by a hash table. #}
{% macro count(tails, weighted, least_count) %}
WITH counted AS (
    SELECT start + item AS pair, {{ total(weighted) }} AS count
    FROM (SELECT CAST(parent AS BIGINT) << 31 AS start, weight, unnest(items) AS item FROM {{ tails }})
    GROUP BY pair
    HAVING count >= {{ least_count }}
)
SELECT CAST(pair >> 31 AS INTEGER) AS parent, CAST(pair & 2147483647 AS INTEGER) AS item, count FROM counted
{% endmacro %}

{# The same by a triangular array, which has a row for each parent, the `last` item's first. The
   first `offset` places, those of items that are no parents, are cut off. #}
{% macro count_in_array(tails, weighted, least_count, last, offset, places) %}
WITH rows AS (
    SELECT CAST(({{ last }} - parent) * CAST({{ last - 1 }} - parent AS BIGINT) // 2
        + {{ last - offset }} AS INTEGER) AS row_end, weight, items
    FROM {{ tails }}
),
counted AS (
    SELECT {{ in_array("row_end - item", places) }} AS place, {{ total(weighted) }} AS count
    FROM (SELECT row_end, weight, unnest(items) AS item FROM rows)
    GROUP BY place
    HAVING count >= {{ least_count }}
),
uncut AS (SELECT CAST(place AS BIGINT) + {{ offset }} AS place, count FROM counted),
placed AS (SELECT *, CAST(floor((1 + sqrt(1 + 8e0 * place)) / 2) AS BIGINT) AS row FROM uncut)
SELECT CAST({{ last }} - row AS INTEGER) AS parent,
    CAST({{ last }} - (place - row * (row - 1) // 2) AS INTEGER) AS item, count
FROM placed
{% endmacro %}

{# PCY (Park, Chen and Yu, 1995): no pair is frequent unless its bucket is. Out: parent, and as `item`
   the place of each of its full buckets. The `rows` are those of the parents from the `first` on. #}
{% macro full_buckets(tails, weighted, least_count, first, rows, width) %}
WITH rows AS (SELECT (parent - {{ first }}) * {{ width }} AS start, weight, items FROM {{ tails }}),
counted AS (
    SELECT {{ in_array("start | " ~ place("item", width), rows * width) }} AS bucket
    FROM (SELECT start, weight, unnest(items) AS item FROM rows)
    GROUP BY bucket
    HAVING {{ total(weighted) }} >= {{ least_count }}
)
SELECT CAST(bucket // {{ width }} + {{ first }} AS INTEGER) AS parent, CAST(bucket % {{ width }} AS INTEGER) AS item
FROM counted
{% endmacro %}

{# In: pairs (parent, item). Out: a sieve: their parents, with a bit for each bucket that `is_full`. #}
{% macro sieve(pairs, width) %}
SELECT parent, bitstring_agg({{ place("item", width) }}, 0, {{ width - 1 }}) AS is_full FROM {{ pairs }} GROUP BY parent
{% endmacro %}

{# Out: the baskets, with only the items that may be in these pairs. #}
{% macro paired(baskets, pairs, width) %}
WITH paired AS (
    SELECT bitstring_agg({{ place("item", width) }}, 0, {{ width - 1 }}) AS is_paired
    FROM (SELECT unnest([parent, item]) AS item FROM {{ pairs }}) AS mentions
)
SELECT grp, weight, list_filter(items, lambda item: get_bit(is_paired, {{ place("item", width) }}) = 1) AS items
FROM {{ baskets }}, paired
{% endmacro %}

{# Out: each parent's projection, its conditional database: its tails, with the equal ones merged. #}
{% macro projection(tails, shortest=1) %}
SELECT parent, items, CAST(sum(weight) AS BIGINT) AS weight
-- The unnest keeps the optimiser from pushing the test into the join, which would filter each list twice.
FROM (SELECT *, unnest([{{ shortest }}]) AS shortest FROM {{ tails }})
WHERE len(items) >= shortest
GROUP BY parent, items
{% endmacro %}

{# In: the items, and the parents. Out: one row: the first and last parent, and the lines from
   the one on and after the other. #}
{% macro span(items, parents) %}
WITH span AS (SELECT coalesce(min(item), 1) AS first, coalesce(max(item), 1) AS last FROM {{ parents }})
SELECT max(first) AS first, max(last) AS last,
    CAST(coalesce(sum(lines) FILTER (WHERE item >= first), 0) AS DOUBLE) AS lines,
    CAST(coalesce(sum(lines) FILTER (WHERE item > last), 0) AS DOUBLE) AS later_lines
FROM span
LEFT JOIN {{ items }} AS items ON TRUE
{% endmacro %}
