{# Each customer's purchases in time. A basket's time is that of its earliest line. #}
{% from "transactions/encoding.sql" import customer_columns %}

{% macro baskets(lines, keys) %}
SELECT {{ keys | join(", ") }}, min("time") AS "time", {{ customer_columns(keys) }}
FROM {{ lines }}
WHERE {{ keys | join(" IS NOT NULL AND ") }} IS NOT NULL
GROUP BY {{ keys | join(", ") }}
{% endmacro %}

{% macro sizes(baskets) %}
SELECT count("time") AS dated, count(*) - count("time") AS undated FROM {{ baskets }}
{% endmacro %}

{# Out: the lines of the baskets that have a time, with their basket's customer and time. A line that is in no
   basket stays, with no customer, to be counted as left out. #}
{% macro lines(lines, baskets, keys, by) %}
SELECT {% for column in by %}lines.{{ column }}, {% endfor %}lines.item, baskets.customer, baskets."time"
FROM {{ lines }} AS lines
LEFT JOIN {{ baskets }} AS baskets USING ({{ keys | join(", ") }})
WHERE baskets."time" IS NOT NULL OR baskets.customer IS NULL
{% endmacro %}
