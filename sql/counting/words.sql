{# Sets of baskets as bits in words of 63: the vertical layout, for counting given itemsets.

   A row holds a `chunk` of `width` words. A chunk lies in one stratum, and in one plane: a basket
   of weight 5 has a bit in plane 0 and one in plane 2, whose bits count 1 and 4. #}
{% macro stratum(chunk) %}CAST({{ chunk }} >> 32 AS INTEGER){% endmacro %}
{% macro weight(chunk) %}(CAST(1 AS BIGINT) << ({{ chunk }} & 63)){% endmacro %}

{# The baskets that a row's words hold, or that those of two rows share. #}
{% macro count(width, one, other=none) -%}
CAST(
{% for slot in range(width) %}
        {{ "+ " if not loop.first }}{{ "CAST("
            if width > 2 }}bit_count({{ one }}.word_{{ slot }}{{ " & %s.word_%d" % (other, slot)
            if other }}){{ " AS SMALLINT)" if width > 2 }}
{% endfor %}
    AS BIGINT) << ({{ one }}.chunk & 63)
{%- endmacro %}

{# In: baskets with stratum and weight. Out: the same, with the chunk and the place of each one's bits. #}
{% macro slots(baskets, weighted=true, width=1, order=none) %}
WITH planes AS (
    SELECT *, {{ "unnest(range(CAST(floor(log2(weight + 0.5)) AS INTEGER) + 1))" if weighted else "0" }} AS plane
    FROM {{ baskets }}
),
numbered AS (
    SELECT *, row_number() OVER (PARTITION BY stratum{{ ", plane" if weighted }}{{ " ORDER BY " ~ order if order }}) - 1
        AS tid
    FROM planes
    WHERE (weight >> plane) & 1 = 1
)
SELECT * EXCLUDE (stratum, weight, plane, tid),
    CAST(stratum AS BIGINT) * {{ 2 ** 32 }} + tid // {{ 63 * width }} * 64 + plane AS chunk,
        CAST(tid % {{ 63 * width }} AS INTEGER) AS place
FROM numbered
{% endmacro %}

{# In: item, chunk, place. Out: each item's cover: item, chunk, word_0 and so on. #}
{% macro pack(lines, width=1) %}
{% if width == 1 %}
SELECT item, chunk, bit_or(CAST(1 AS BIGINT) << place) AS word_0 FROM {{ lines }} GROUP BY item, chunk
{% else %}
SELECT item, chunk{% for slot in range(width) %},
    max(CASE WHEN slot = {{ slot }} THEN word ELSE 0 END) AS word_{{ slot }}{% endfor %}

FROM (SELECT item, chunk, place // 63 AS slot, bit_or(CAST(1 AS BIGINT) << (place % 63)) AS word FROM {{ lines }}
    GROUP BY ALL)
GROUP BY item, chunk
{% endif %}
{% endmacro %}

{# The same, from baskets that are lists of `items`. The column `within` is their stratum. #}
{% macro pack_lists(baskets, within, weighted=true, width=1) %}
{% set placed = slots("(SELECT %s AS stratum, weight, items FROM %s)" % (within, baskets), weighted, width) %}
{{ pack("(SELECT unnest(items) AS item, chunk, place FROM (%s))" % placed, width) }}
{% endmacro %}

{# In: words of `node`s, one a row. Out: node, chunk, place, for each bit that is set.
   Most bytes are 0, and are passed over whole. #}
{% macro unpack(words, wanted) %}
WITH bytes AS (
    SELECT node, chunk, shift, (word_0 >> shift) & 255 AS byte
    FROM (SELECT * FROM {{ words }} WHERE node IN (SELECT node FROM {{ wanted }})),
        (SELECT unnest(range(0, 63, 8)) AS shift)
),
set_bits AS (
    SELECT byte, place FROM range(256) AS bytes (byte), range(8) AS places (place) WHERE (byte >> place) & 1 = 1
)
SELECT node, chunk, CAST(shift + place AS INTEGER) AS place
FROM (SELECT * FROM bytes WHERE byte <> 0)
JOIN set_bits USING (byte)
{% endmacro %}
