{% from "sources/cells.sql" import unpivoted %}
{# Expressions that read numbers and dates as people spell them. Each is NULL for other text. #}

{% macro is_missing(text) -%}
(lower({{ text }}) IN ('na', 'n/a', 'n.a.', 'nan', 'nat', 'null', '\n', '?', '-', '.')
    OR regexp_full_match({{ text }}, '#(N/A|NV|DIV/0!|VALUE!|REF!|NUM!|NULL!|NAME\?)'))
{%- endmacro %}

{# Without its currency, and with (1), 1- and −1 as -1. #}
{% macro signed(text) -%}
regexp_replace(
    replace(regexp_replace({{ text }}, '\pZ?\p{Sc}\pZ?', ''), '−', '-'),
    '^\((.+)\)$|^(.+)-$', '-\1\2'
)
{%- endmacro %}

{% macro is_number(signed_text, mark) -%}
{% set group = "," if mark == "." else "." %}
regexp_full_match({{ signed_text }},
    '[-+]?(((\d+|[1-9]\d{0,2}([{{ group }}''’\pZ]\d{3})+)([{{ mark }}]\d*)?|[{{ mark }}]\d+)([eE][-+]?\d+)?|(?i:inf|infinity))')
{%- endmacro %}

{% macro number(text, mark) -%}
replace(regexp_replace({{ signed(text) }}, '[{{ "," if mark == "." else "." }}''’\pZ]', '', 'g'), ',', '.')
{%- endmacro %}

{% macro is_iso(text) %}regexp_matches({{ text }}, '^\d{4}[-/]\d\d?[-/]\d'){% endmacro %}

{# Dates with dots have the day first everywhere. #}
{% macro moment(text, order) -%}
{% set pair = "%d/%m" if order == "dmy" else "%m/%d" %}
CASE
    WHEN {{ is_iso(text) }} THEN TRY_CAST({{ text }} AS TIMESTAMP)
    WHEN regexp_matches({{ text }},
        '^(\d\d?/\d\d?/\d\d|\d\d?[-.]\d\d?[-.]\d{4}|\d\d?[- ]\pL+[- ]\d\d|\pL+ \d\d?, \d{4})')
    THEN try_strptime({{ text }}, [
    {%- for day in [pair ~ "/%y", pair ~ "/%Y", pair | replace("/", "-") ~ "-%Y", "%d.%m.%Y", "%d-%b-%y", "%d-%b-%Y",
        "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"] %}
        {%- for time in ["", " %H:%M", " %H:%M:%S", " %I:%M %p",
            " %I:%M:%S %p"] %}'{{ day }}{{ time }}'{{ ", " if not loop.last }}{% endfor %}{{ ", " if not loop.last }}
    {%- endfor %}])
END
{%- endmacro %}

{# A column, by the reading that every one of its values was found to fit. #}
{% macro read(text, reading) -%}
{% if reading.style in (".", ",") -%}
nullif(TRY_CAST({{ number(text, reading.style) }} AS {{ reading.type }}), TRY_CAST('NaN' AS {{ reading.type }}))
{%- elif reading.style != "plain" -%}
CAST({{ moment(text, reading.style) }} AS {{ reading.type }})
{%- elif reading.type == "DOUBLE" -%}
nullif(TRY_CAST({{ text }} AS DOUBLE), CAST('NaN' AS DOUBLE))
{%- else -%}
TRY_CAST({{ text }} AS {{ reading.type }})
{%- endif %}
{%- endmacro %}

{% macro spellings(source, names, decimal, order) %}
-- In: columns of a file's text. Out: for each, how many of its spellings fit each reading.
WITH spellings AS (
    SELECT {{ names | literal }}[position] AS name, position, cell
    FROM (SELECT DISTINCT * FROM ({{ unpivoted(names, source) }}))
),

signs AS (
    SELECT name, position, cell, {{ signed("cell") | indent(4) }} AS figure
    FROM (SELECT name, position, CASE WHEN NOT {{ is_missing("cell") }} THEN cell END AS cell FROM spellings)
),

readings AS (
    SELECT
        name,
        position,
        cell,
        figure,
        CASE WHEN length(cell) < 16 THEN TRY_CAST(replace(cell, ',', '.') AS DOUBLE) END AS short_number,
        {{ is_number("figure", ".") if decimal != "," else "FALSE" }} AS is_point,
        {{ is_number("figure", ",") if decimal != "." else "FALSE" }} AS is_comma,
        {{ moment("cell", order or "dmy") | indent(8) }} AS day_first,
        {{ moment("cell", order or "mdy") | indent(8) }} AS month_first
    FROM signs
)

SELECT
    name,
    count(cell) AS spellings,
    count(cell) FILTER (is_point) AS point,
    count(cell) FILTER (is_comma) AS comma,
    count(day_first) AS dmy,
    count(month_first) AS mdy,
    count(TRY_CAST(cell AS TIME)) FILTER (regexp_full_match(cell, '\d\d?:\d\d(:\d\d(\.\d+)?)?')) AS times,
    count(cell) FILTER (lower(cell) IN ('true', 'false')) AS truths,
    -- Numbers.
    bool_and(cell IS NULL OR regexp_full_match(cell, '[-+]?[\d.]+')) AS plain,
    bool_or(contains(cell, '.')) AS has_point,
    bool_or(contains(cell, ',')) AS has_comma,
    bool_or(regexp_matches(cell, '(?i)e|inf')) AS scientific,
    max(length(regexp_replace(cell, '\D', '', 'g'))) AS digits,
    -- As numbers, codes would lose a leading zero or digits, or two of them would become one.
    bool_or(regexp_matches(figure, '^[-+]?0\d|^\d{19}|^\d+[eE]\d+$'))
        OR count(DISTINCT short_number) < count(short_number) AS coded,
    count(DISTINCT short_number) < count(short_number) AS merging,
    bool_or(regexp_matches(figure, '[.,]\d+0$|^\+')) AS padded,
    -- Dates.
    count(cell) FILTER (regexp_matches(cell, '^\d{1,4}[-/. ]+(\d\d?|\pL{3,9})[-/. ]+\d{2,4}\b')) AS like_dates,
    bool_and(cell IS NULL OR {{ is_iso("cell") }}) AS iso,
    bool_or(contains(cell, ':')) AS timed,
    -- Values to quote in an error.
    min(cell) FILTER (regexp_matches(cell, '[.,]')) AS marked,
    min(cell) FILTER (day_first <> month_first) AS two_dates,
    min(cell) FILTER (NOT is_point) AS not_point,
    min(cell) FILTER (NOT is_comma) AS not_comma,
    min(cell) FILTER (day_first IS NULL) AS not_dmy,
    min(cell) FILTER (month_first IS NULL) AS not_mdy
FROM readings
GROUP BY position, name
ORDER BY position
{% endmacro %}

{% macro typed(source, readings) %}
-- In: a file's text. Out: the same rows, with numbers and dates as such.
SELECT * REPLACE (
{% for name, reading in readings.items() %}
    {{ read(name | identifier, reading) }} AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
)
FROM {{ source }}
{% endmacro %}

{% macro first(source, limit) %}
SELECT * FROM {{ source }} LIMIT {{ limit }}
{% endmacro %}
