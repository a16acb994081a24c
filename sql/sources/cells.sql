{# Expressions on one cell, shared by the steps in this folder. #}

{# NaN is a missing value, and a category is its text. #}
{% macro plain(value, type) -%}
{% if type in ("FLOAT", "DOUBLE") -%}
nullif({{ value }}, CAST('NaN' AS {{ type }}))
{%- elif type.startswith("ENUM") -%}
CAST({{ value }} AS VARCHAR)
{%- else -%}
{{ value }}
{%- endif %}
{%- endmacro %}

{# One row a cell: its column's position among the names, and its text. #}
{% macro unpivoted(names, source) -%}
SELECT CAST(place AS INTEGER) AS position, cell
FROM (
    SELECT
{% for name in names %}
        CAST({{ name | identifier }} AS VARCHAR) AS "{{ loop.index }}"{{ "," if not loop.last }}
{% endfor %}
    FROM {{ source }}
) AS texts UNPIVOT INCLUDE NULLS (cell FOR place IN ("{{ range(1, names | length + 1) | join('", "') }}")) AS unpivoted
{%- endmacro %}

{# Whether the text of a one-hot cell means that the item is there; NULL if it means nothing. #}
{% macro ticked(text) -%}
CASE
    WHEN {{ text }} IS NULL OR {{ text }} = '0' THEN FALSE
    WHEN {{ text }} = '1' OR lower({{ text }}) IN ('true', 't', 'yes', 'y', 'x', '✓', '''t''', 'wahr', 'vrai', 'ja',
        'oui') THEN TRUE
    WHEN lower({{ text }}) IN ('false', 'f', 'no', 'n', '?', '''?''', '''f''', '', '-', 'na', 'n/a', '#n/a', 'nan',
        'null', 'none', 'falsch', 'faux', 'nein', 'non') THEN FALSE
    ELSE TRY_CAST(replace({{ text }}, ',', '.') AS DOUBLE) > 0
END
{%- endmacro %}

{% macro is_present(cell, type) -%}
{% if type == "BOOLEAN" -%}
{{ cell }}
{%- elif type.endswith(("INT", "INTEGER", "FLOAT", "DOUBLE")) -%}
{{ cell }} > 0
{%- else -%}
{{ ticked("CAST(%s AS VARCHAR)" % cell) }}
{%- endif %}
{%- endmacro %}

{# A file's cell without its padding, and with each accented letter and each number in one form. Testing
   the ends first is much quicker than trimming every cell. #}
{% macro tidy(text, file=none) -%}
{% if file and file.is_plain -%}
CASE
    WHEN {{ text }} < '!' OR suffix({{ text }}, ' ')
        {{- " OR suffix(%s, chr(9))" % text if "\t" in file.marks }}
        {{- " OR suffix(%s, chr(10))" % text if file.has_quotes }}
    THEN nullif(trim({{ text }}, ' ' || chr(9) || chr(10) || chr(13)), '')
    ELSE {{ text }}
END
{%- else -%}
CASE
    WHEN regexp_matches({{ text }}, '^[!-~]([ -~]*[!-~])?$') THEN {{ text }}
    WHEN regexp_full_match({{ text }}, '[0-9０-９]+') THEN translate({{ text }}, '０１２３４５６７８９', '0123456789')
    ELSE nullif(nfc_normalize(regexp_replace(replace({{ text }}, chr(160), ' '),
        '^[\s\pZ\x00\x{FEFF}\x{200B}]+|[\s\pZ\x00\x{200B}]+$', '', 'g')), '')
END
{%- endif %}
{%- endmacro %}

{% macro tidy_list(texts, file=none) -%}
list_filter(list_transform({{ texts }}, lambda cell: {{ tidy("cell", file) }}), lambda cell: cell IS NOT NULL)
{%- endmacro %}

{# The items of a list that is written as text: a,b or ['a', 'b'] or {a,b}. #}
{% macro listed(text, separator) -%}
{% if separator == "json" -%}
CASE json_type({{ text }}) WHEN 'ARRAY' THEN {{ text }} ->> '$[*]' ELSE [{{ text }} ->> '$'] END
{%- elif separator == "[" -%}
{{ tidy_list("CAST('[' || " ~ text ~ "[2:-2] || ']' AS VARCHAR[])") }}
{%- else -%}
{{ tidy_list("string_split(" ~ text ~ ", " ~ separator | literal ~ ")") }}
{%- endif %}
{%- endmacro %}
