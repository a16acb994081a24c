{# What a customer has afterwards. A basket's time is that of its first line. #}
{% macro tagged(item, later) %}struct_pack(later := {{ later }}, name := {{ item }}){% endmacro %}
{% macro same_basket(one, other, keys) %}{{ one }}.customer = {{ other }}.customer{% for key in keys %} AND {{ one }}.{{ key }} = {{ other }}.{{ key }}{% endfor %}{% endmacro %}

{# Out: customer, the keys, time, and each basket's `place`: a customer's come in a row, ties in the order of
   their ids. It is `followed` if it has a next one, or if its `window` ends inside the data. #}
{% macro visits(lines, keys, window) %}
{% set order = 'customer ASC, "time" ASC, %s ASC' % keys | join(" ASC, ") %}
WITH baskets AS MATERIALIZED (
    SELECT customer, {{ keys | join(", ") }}, min("time") AS "time"
    FROM {{ lines }}
    WHERE {{ keys | join(" IS NOT NULL AND ") }} IS NOT NULL AND "time" IS NOT NULL
    GROUP BY customer, {{ keys | join(", ") }}
)
SELECT *, row_number() OVER (ORDER BY {{ order }}) AS place,
{% if window %}
    "time" + INTERVAL {{ window[0] }} {{ window[1] }} AS ends, "time" + INTERVAL {{ window[0] }} {{ window[1] }} <= (SELECT max("time") FROM baskets) AS followed
{% else %}
    lead("time") OVER (PARTITION BY customer ORDER BY {{ order }}) IS NOT NULL AS followed
{% endif %}
FROM baskets
WHERE customer IS NOT NULL
{% endmacro %}

{# Out: the lines of the followed baskets, and one for each later item, with the earlier basket's other columns. #}
{% macro lines(lines, visits, keys, by, window) %}
WITH placed AS MATERIALIZED (
    SELECT lines.*, visits.place AS corrsql_place, visits.followed AS corrsql_followed
    FROM {{ lines }} AS lines
    JOIN {{ visits }} AS visits ON {{ same_basket("lines", "visits", keys) }}
),
heads AS (
    SELECT * FROM placed WHERE corrsql_followed
    QUALIFY row_number() OVER (PARTITION BY {{ (["corrsql_place"] + by) | join(", ") }} ORDER BY "time" ASC, item ASC) = 1
),
sequels AS (
{% if window %}
    SELECT DISTINCT earlier.place, placed.item
    FROM {{ visits }} AS earlier
    JOIN {{ visits }} AS later ON later.customer = earlier.customer AND later."time" > earlier."time" AND later."time" <= earlier.ends
    JOIN placed ON placed.corrsql_place = later.place
    WHERE earlier.followed AND placed.item IS NOT NULL
{% else %}
    SELECT corrsql_place - 1 AS place, item FROM placed WHERE item IS NOT NULL
{% endif %}
)
SELECT * EXCLUDE (corrsql_place, corrsql_followed) REPLACE (CASE WHEN item IS NOT NULL THEN {{ tagged("item", "FALSE") }} END AS item)
FROM placed
WHERE corrsql_followed
UNION ALL
SELECT heads.* EXCLUDE (corrsql_place, corrsql_followed) REPLACE ({{ tagged("sequels.item", "TRUE") }} AS item)
FROM heads
JOIN sequels ON sequels.place = heads.corrsql_place
{% endmacro %}

{# Out: the rows for the earlier items and for the later ones, where the columns of these `names` are items. #}
{% macro twice(rows, names) %}
{% for later in ("FALSE", "TRUE") %}
{{ "UNION ALL " if not loop.first }}SELECT * REPLACE ({% for name in names %}{{ ", " if not loop.first }}{{ tagged(name, later) }} AS {{ name }}{% endfor %}) FROM {{ rows }} AS given
{% endfor %}
{% endmacro %}

{% macro side(frequencies, names, later) %}
SELECT DISTINCT items.name
FROM {{ frequencies }} AS items
WHERE {{ "NOT " if not later }}items.name.later{{ " AND items.name.name IN (SELECT name FROM %s)" % names if names }}
{% endmacro %}

{% macro plain(rows, of_lists) %}
SELECT * REPLACE (
{% for side in ("corrsql_lhs", "corrsql_rhs") %}
    {{ "list_transform(%s, lambda one: one.name)" % side if of_lists else "result.%s.name" % side }} AS {{ side }}{{ "," if loop.first }}
{% endfor %}
)
FROM {{ rows }} AS result
{% endmacro %}
