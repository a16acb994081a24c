{% from "sources/cells.sql" import ticked, tidy %}
{# A one-hot file as one map a line: from the place of each cell that is not the file's `mark` of
   absence, to its text. An empty cell is '' there. #}
{% set ticks = "corrsql_ticks" %}

{% macro unquoted(cell, text) -%}
{% set bare = "regexp_replace(%s, '^\"([^\"]*)\"$', '\\1')" % cell if text.has_quotes else cell %}
coalesce({{ tidy(bare, text) }}, '')
{%- endmacro %}

{# Out: the mark as a cell, which is `blank` below; or no row, if it does not stand for absence. #}
{% macro blank(text, mark) %}
SELECT cell FROM (SELECT {{ unquoted(mark | literal, text) }} AS cell) WHERE NOT {{ ticked("cell") }}
{% endmacro %}

{% macro lines(text, separator, skip, mark) %}
SELECT len(cells) AS width,
    map(places, list_transform(list_select(cells, places), lambda cell: {{ unquoted("cell", text) }})) AS {{ ticks }}
FROM (
    SELECT cells, list_filter(range(1, len(cells) + 1), lambda place: cells[place] <> {{ mark | literal }}) AS places
    FROM (
        SELECT string_split(line, {{ separator | literal }}) AS cells
        FROM read_csv(
            {{ text.pattern | literal }},
            columns = {line: 'VARCHAR'}, delim = chr(30), quote = '', escape = '', skip = {{ skip }},
            header = FALSE, auto_detect = FALSE, compression = 'none', hive_partitioning = FALSE
        )
        WHERE line IS NOT NULL
    )
)
{% endmacro %}

{% macro cell(place, blank) %}nullif(coalesce({{ ticks }}[{{ place }}], {{ blank | literal }}), ''){% endmacro %}

{# Out: whether the reader of any table would have nothing to mend or to leave out: no short, long or
   empty row, no quote within a cell, no second header, and no `unnamed` column that is empty. #}
{% macro are_regular(lines, header, unnamed, blank) %}
SELECT bool_and(
    width = {{ header | length }}
    AND len(list_filter(map_values({{ ticks }}), lambda cell: cell = ''))
        < {{ "width" if blank else "cardinality(%s)" % ticks }}
    AND len(list_filter(map_values({{ ticks }}), lambda cell: contains(cell, '"'))) = 0
    AND {{ cell(header | length, blank) }} IS DISTINCT FROM {{ header[-1] | literal }}
){% for place in unnamed %} AND count({{ cell(place, blank) }}) > 0{% endfor %}

FROM {{ lines }}
{% endmacro %}

{# Out: the columns with these `places`, of the first rows. #}
{% macro columns(lines, places, blank, limit) %}
SELECT
{% for name, place in places.items() %}
    {{ cell(place, blank) if place else ticks }} AS {{ name | identifier }}{{ "," if not loop.last }}
{% endfor %}
FROM {{ lines }}{{ " LIMIT %d" % limit if limit }}
{% endmacro %}

{# Out: for the columns with these `places`, in turn: position, cell, and in how many `rows` it stands. #}
{% macro spellings(lines, places, blank, limit) %}
WITH first AS (SELECT {{ ticks }} FROM {{ lines }}{{ " LIMIT %d" % limit if limit }}),
columns AS (SELECT unnest({{ places | literal }}) AS place, unnest(range(1, {{ places | length + 1 }})) AS position),
others AS (
    SELECT place, cell, count(*) AS rows
    FROM (SELECT unnest(map_keys({{ ticks }})) AS place, unnest(map_values({{ ticks }})) AS cell FROM first)
    WHERE cell <> {{ blank | literal }}
    GROUP BY place, cell
),
cells AS (
    SELECT position, cell, rows FROM columns JOIN others USING (place)
    UNION ALL
    SELECT position, {{ blank | literal }}, (SELECT count(*) FROM first) - coalesce(sum(rows), 0)
    FROM columns
    LEFT JOIN others USING (place)
    GROUP BY position
)
SELECT position, nullif(cell, '') AS cell, CAST(rows AS BIGINT) AS rows FROM cells WHERE rows > 0
{% endmacro %}

{# A line's items: of the `headings` by place, which are NULL for other columns, those that are ticked. #}
{% macro items(headings) -%}
list_filter(list_transform(
    map_entries(source.{{ ticks }}),
        lambda tick: CASE WHEN {{ ticked("tick['value']") }} THEN {{ headings | literal }}[tick['key']] END
), lambda heading: heading IS NOT NULL)
{%- endmacro %}
