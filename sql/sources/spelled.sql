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
regexp_full_match({{ signed_text }}, '[-+]?(((\d+|[1-9]\d{0,2}([{{ group }}''’\pZ]\d{3})+)([{{ mark }}]\d*)?|[{{ mark }}]\d+)([eE][-+]?\d+)?|(?i:inf|infinity))')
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
    WHEN regexp_matches({{ text }}, '^(\d\d?/\d\d?/\d\d|\d\d?[-.]\d\d?[-.]\d{4}|\d\d?[- ]\pL+[- ]\d\d|\pL+ \d\d?, \d{4})')
    THEN try_strptime({{ text }}, [
    {%- for day in [pair ~ "/%y", pair ~ "/%Y", pair | replace("/", "-") ~ "-%Y", "%d.%m.%Y", "%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"] %}
        {%- for time in ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"] %}'{{ day }}{{ time }}'{{ ", " if not loop.last }}{% endfor %}{{ ", " if not loop.last }}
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
