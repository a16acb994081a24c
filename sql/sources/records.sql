{% from "columns/ranges.sql" import with_starts %}
{% from "sources/cells.sql" import plain, ticked %}
{% from "sources/values.sql" import read %}
{# A table of records, in which each column gives an item. #}

{# A FLOAT goes by its text, or its 0.7 would fall short of a cut at 0.7. #}
{% macro number(name, type, reading) -%}
{% set value = read("source." ~ name | identifier, reading) if reading
    else plain("source." ~ name | identifier, type) %}
CAST({{ "CAST(%s AS VARCHAR)" % value if type == "FLOAT" else value }} AS DOUBLE)
{%- endmacro %}

{% macro cuts(source, name, type, reading, count, weight, weighing) %}
-- In: the rows. Out: the gaps between neighbouring values that part them most nearly into `count`
-- ranges of equal weight.
WITH tally AS (
    SELECT value, sum(weight) AS n
    FROM (
        SELECT {{ number(name, type, reading) }} AS value,
            {{ number(weight, "", weighing) if weight else "1e0" }} AS weight
        FROM {{ source }} AS source
    ) AS weighed
    WHERE isfinite(value) AND weight > 0
    GROUP BY value
)
SELECT below, value AS above FROM ({{ with_starts("tally", count) }}) AS gaps WHERE starts_range ORDER BY above
{% endmacro %}

{# One column's item. A whole number is written alike whether its type is whole or not. #}
{% macro item(name, type, heading, records, ranges) -%}
{% set value, reading = "source." ~ name | identifier, records.readings.get(name) %}
{% if name in records.ticks -%}
CASE WHEN {{ ticked(value) }} THEN {{ heading | literal }} END
{%- elif name in ranges -%}
CASE
{% for high, label in ranges[name] %}
    WHEN {{ number(name, type, reading) }} {{ "IS NOT NULL" if loop.last else "< " ~ high | literal }}
        THEN {{ (name ~ "=" ~ label) | literal }}
{% endfor %}
END
{%- elif (reading.type if reading else type).startswith(("FLOAT", "DOUBLE", "DECIMAL")) and not type.endswith(",0)") -%}
{{ (name ~ "=") | literal }} || regexp_replace(CAST({{ number(name, type, reading) }} AS VARCHAR), '[.]0$', '')
{%- else -%}
{{ (name ~ "=") | literal }} || CAST({{ read(value, reading) if reading else value }} AS VARCHAR)
{%- endif %}
{%- endmacro %}
