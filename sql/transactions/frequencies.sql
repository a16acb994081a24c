{# The first pass over the data: how many baskets there are, and how often each item occurs.

   `lines` has a row for each mention of an item in a basket: the basket's `keys`, item, weight if
   `weighted`, and the columns `by` if `grouped`. #}
{% from "transactions/oddities.sql" import is_placeholder %}
{% macro identified(keys) %}{{ keys | join(" IS NOT NULL AND ") }} IS NOT NULL{% endmacro %}

{# Out: the columns `by`, n, and left_out: the rows that have no basket id. #}
{% macro sizes(lines, shape) %}
{% set group = shape.by | join(", ") ~ ", " if shape.grouped else "" %}
{% if shape.weighted or shape.keys | length > 1 %}
SELECT {{ group }}CAST(coalesce(sum(weight) FILTER (WHERE identified), 0) AS BIGINT) AS n,
    CAST(coalesce(sum(lines) FILTER (WHERE NOT identified), 0) AS BIGINT) AS left_out
FROM (
    SELECT {{ group }}{{ identified(shape.keys) }} AS identified,
        {{ "max(weight)" if shape.weighted else 1 }} AS weight, count(*) AS lines
    FROM {{ lines }}
    GROUP BY {{ group }}{{ shape.keys | join(", ") }}
) AS baskets
{% else %}
SELECT {{ group }}count(DISTINCT {{ shape.keys[0] }}) AS n, count(*) - count({{ shape.keys[0] }}) AS left_out
FROM {{ lines }}
{% endif %}
{% if shape.grouped %}
GROUP BY {{ shape.by | join(", ") }}
{% endif %}
{% endmacro %}

{# Out: the sizes, with grp and min_count. #}
{% macro groups(sizes, shape, min_support, min_count) %}
{% set group = shape.by | join(", ") ~ ", " if shape.grouped else "" %}
-- The product may be off by a rounding error, so the division that defines support decides.
WITH guessed AS (SELECT *, CAST(ceil({{ min_support | literal }} * n) AS BIGINT) AS guess FROM {{ sizes }} AS sizes)
SELECT
{% if shape.grouped %}
    CAST(row_number() OVER (ORDER BY {{ shape.by | join(" ASC NULLS LAST, ") }} ASC NULLS LAST) - 1 AS INTEGER) AS grp,
{% else %}
    0 AS grp,
{% endif %}
    {{ group }}n,
    greatest({{ min_count }}, CASE
        WHEN CAST(guess - 1 AS DOUBLE) / n >= {{ min_support | literal }} THEN guess - 1
        WHEN CAST(guess AS DOUBLE) / n >= {{ min_support | literal }} THEN guess
        ELSE guess + 1
    END) AS min_count,
    left_out
FROM guessed
{% endmacro %}

{# Out: the lines that are in a basket, with `grp`. #}
{% macro grouped_lines(lines, groups, shape) %}
SELECT lines.*, {{ "groups.grp" if shape.grouped else "0" }} AS grp
FROM {{ lines }} AS lines
{% if shape.grouped %}
JOIN {{ groups }} AS groups ON {% for column in shape.by %}
    {{ " AND " if not loop.first }}lines.{{ column }} IS NOT DISTINCT FROM groups.{{ column }}{% endfor %}

{% endif %}
WHERE {{ identified(shape.keys) }}{{ " AND weight > 0" if shape.weighted }}
{% endmacro %}

{# Out: grp, name, lines, and `mentions`: the lines with their weights. A repeated line counts
   again, so that is only an upper bound on the item's support count, but it is cheap to take.
   If `digested`, also a `digest` of the baskets that the item is in. #}
{% macro frequencies(lines, shape, digested=false) %}
SELECT {{ "grp" if shape.grouped else "0 AS grp" }}, item AS name, count(*) AS lines,
{% if digested %}
    bit_xor(hash({{ shape.keys | join(", ") }}{{ ", weight" if shape.weighted }})) AS digest,
{% endif %}
    {{ "CAST(sum(weight) AS BIGINT)" if shape.weighted else "count(*)" }} AS mentions
FROM {{ lines }}
WHERE item IS NOT NULL
GROUP BY {{ "grp, " if shape.grouped }}item
{% endmacro %}

{# A name without its letter case, its letters' full width or a closing full stop. #}
{% macro word(name) -%}
{% set wide, narrow = "ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ０１２３４５６７８９　", "abcdefghijklmnopqrstuvwxyz0123456789 " %}
rtrim(CASE WHEN NOT regexp_matches({{ name }}, '[０-ｚ]') THEN lower({{ name }})
    ELSE translate(lower({{ name }}), '{{ wide }}', '{{ narrow }}') END, '.')
{%- endmacro %}

{# Out: one row of totals. There are fewer `words` than items if two may be spellings of one.
   The `fingerprint` changes when any line does, and not with the order of the lines. #}
{% macro totals(groups, frequencies, grouped, text) %}
SELECT *
FROM (
    SELECT CAST(sum(n) AS BIGINT) AS baskets, CAST(sum(left_out) AS BIGINT) AS left_out,
        min(min_count) FILTER (WHERE n > 0) AS least_count
    FROM {{ groups }}
) AS totals, (
    SELECT count({{ "DISTINCT " if grouped }}name) AS items,
        {{ "count(DISTINCT hash(%s))" % word("name") if text else "NULL" }} AS words,
        {{ "count(CASE WHEN %s THEN 1 END)" % is_placeholder("name") if text else 0 }} AS placeholders,
        CAST(coalesce(sum(lines), 0) AS BIGINT) AS lines,
        CAST(bit_xor(hash(grp, name, lines, mentions, digest)) AS VARCHAR) AS fingerprint
    FROM {{ frequencies }}
) AS names
{% endmacro %}

{% macro spellings(frequencies) %}
SELECT min(name) AS one, max(name) AS other FROM {{ frequencies }}
GROUP BY {{ word("name") }}
HAVING min(name) < max(name)
ORDER BY one ASC
{% endmacro %}

{% macro least_count(groups) %}
SELECT min(min_count) FROM {{ groups }} WHERE n > 0
{% endmacro %}

{# Out: a fault, if a basket's weight is not a single whole number. #}
{% macro weight_fault(lines, shape, column) %}
{% set heaviest = 10 ** 12 %}
SELECT concat(
    'The weight column ''', {{ column | literal }}, ''' must hold one whole number for each basket, ',
    'from 0 to {{ "{:,}".format(heaviest) }}, but basket ''', concat_ws(', ', {{ shape.keys | join(", ") }}), ''' has ',
    CASE WHEN count(weight) < count(*) THEN 'NULL'
        ELSE concat_ws(' and ', min(weight), nullif(max(weight), min(weight))) END, '.'
) AS fault
FROM {{ lines }}
WHERE {{ identified(shape.keys) }}
GROUP BY {{ shape.by | join(", ") ~ ", " if shape.grouped }}{{ shape.keys | join(", ") }}
HAVING count(weight) < count(*) OR min(weight) <> max(weight)
    OR NOT min(weight) BETWEEN 0 AND {{ heaviest }} OR min(weight) <> floor(min(weight))
ORDER BY {{ shape.keys | join(" ASC, ") }} ASC
LIMIT 1
{% endmacro %}
