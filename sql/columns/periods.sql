{# The periods of a time. They are numbered without gaps, and weeks start on Monday. #}
{% set days, months = {"day": 1, "week": 7}, {"month": 1, "quarter": 3, "year": 12} %}
{% set a_monday = "CAST('1900-01-01' AS DATE)" %}

{% macro number(time, period) -%}
{% if period in days %}
CAST(floor(date_diff('day', {{ a_monday }}, CAST({{ time }} AS DATE)) / {{ days[period] }}e0) AS INTEGER)
{%- else %}
CAST(floor((12 * year({{ time }}) + month({{ time }}) - 1) / {{ months[period] }}e0) AS INTEGER)
{%- endif %}
{%- endmacro %}

{% macro first_day(number, period) -%}
{% if period in days %}
{{ a_monday }} + CAST({{ number }} * {{ days[period] }} AS INTEGER)
{%- else %}
make_date(CAST({{ number }} * {{ months[period] }} // 12 AS INTEGER),
    CAST({{ number }} * {{ months[period] }} % 12 + 1 AS INTEGER), 1)
{%- endif %}
{%- endmacro %}

{# The value that names a period: a first day; a weekday, from 0 for Sunday; or an hour. #}
{% macro label(time, period) -%}
{% if period == "hour" %}
hour({{ time }})
{%- elif period == "weekday" %}
(({{ number(time, "day") }} + 1) % 7 + 7) % 7
{%- else %}
{{ first_day(number(time, period), period) }}
{%- endif %}
{%- endmacro %}
