{# Each customer's purchases in time. A basket's time is that of its earliest line. #}
{% from "transactions/encoding.sql" import customer_columns %}
{% from "transactions/frequencies.sql" import identified %}

{# A basket is `regular` if each of its lines has its customer and its time. #}
{% macro baskets(lines, keys) %}
SELECT {{ keys | join(", ") }}, min("time") AS "time", {{ customer_columns(keys) }},
    min(lines."time") = max(lines."time") AND least(count(lines."time"), count(lines.customer)) = count(*) AS regular
FROM {{ lines }} AS lines
WHERE {{ identified(keys) }}
GROUP BY {{ keys | join(", ") }}
{% endmacro %}

{% macro sizes(baskets) %}
SELECT count("time") AS dated, count(*) - count("time") AS undated,
    count(CASE WHEN customer < 0 THEN "time" END) AS anonymous, bool_and(coalesce(regular, FALSE)) AS regular
FROM {{ baskets }}
{% endmacro %}

{# Out: the lines of the baskets that have a time, with their basket's customer and time. A line that is in no
   basket stays, with no customer, to be counted as left out. #}
{% macro lines(lines, baskets, keys, by) %}
SELECT {% for column in by %}lines.{{ column }}, {% endfor %}lines.item, baskets.customer, baskets."time"
FROM {{ lines }} AS lines
LEFT JOIN {{ baskets }} AS baskets USING ({{ keys | join(", ") }})
WHERE baskets."time" IS NOT NULL OR baskets.customer IS NULL
{% endmacro %}

{# The same, where every basket is regular. #}
{% macro own_lines(lines, keys, by) %}
SELECT {% for column in by %}{{ column }}, {% endfor %}item, "time",
    CASE WHEN {{ identified(keys) }} THEN customer END AS customer
FROM {{ lines }}
{% endmacro %}

{# Out: whether whole numbers all look like dates, such as 20240131. #}
{% macro spell_dates(lines) %}
SELECT min("time") > 19000000 AND max("time") < 21000000 AND max("time" % 100) <= 31 FROM {{ lines }}
{% endmacro %}
