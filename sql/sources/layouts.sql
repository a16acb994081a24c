{% from "sources/cells.sql" import ticked, unpivoted %}
{# The evidence for each layout. #}

{% macro list_separator(source, basket, name, expected, limit) %}
-- In: a column of text. Out: what parts its lists ([ if they are in brackets), or no row if it
-- holds single items: when hardly a cell has a separator, or a basket has several rows.
WITH cells AS (
    SELECT
        {{ name | identifier }} AS cell,
        {{ "row(%s)" % basket | map("identifier") | join(", ") if basket else "row_number() OVER ()" }} AS basket
    FROM {{ source }}
    WHERE {{ name | identifier }} IS NOT NULL
    {{ "LIMIT %d" % limit if limit }}
),

shape AS (
    SELECT
        count(DISTINCT basket) = count(*) AS one_row_each,
        bool_and(regexp_full_match(cell, '\[.*\]|\{.*\}')) AND bool_or(contains(cell, ',')) AS bracketed,
        bool_and(regexp_full_match(cell, '[\d ]+')) AS only_numbers
    FROM cells
),

separators AS (
    SELECT separator, preference, count(*) FILTER (contains(cell, separator)) AS lists
    FROM cells, (VALUES (';', 1), ('|', 2), (',', 3), (' ', 4)) AS known (separator, preference)
    GROUP BY separator, preference
)

SELECT CASE WHEN bracketed THEN '[' ELSE separator END AS separator
FROM shape, separators
WHERE bracketed OR (
    {{ "lists > 0" if expected else "one_row_each AND lists > 1" }}
    AND (separator <> ' ' OR only_numbers)
)
-- A comma may also stand inside an item, so a rarer mark wins if it is half as common.
ORDER BY lists * (CASE WHEN separator = ',' THEN 1 ELSE 2 END) DESC, preference
LIMIT 1
{% endmacro %}

{% macro json_shape(source, name) %}
-- In: a column of JSON. Out: whether it holds lists, and whether they hold more than single values.
SELECT bool_or(json_type({{ name | identifier }}) = 'ARRAY') AS lists,
    bool_or(list_has_any(json_type({{ name | identifier }}, '$[*]'), ['OBJECT', 'ARRAY'])) AS objects
FROM {{ source }}
{% endmacro %}

{% macro spellings(source, names, limit) %}
-- In: a table. Out: for the named columns in turn: position, cell, and in how many `rows` it stands.
SELECT position, cell, count(*) AS rows
FROM ({{ unpivoted(names, "(SELECT * FROM %s LIMIT %d)" % (source, limit) if limit else source) }}) AS cells
GROUP BY position, cell
{% endmacro %}

{% macro profile(cells, names) %}
-- In: the spellings of the named columns. Out: what each holds, in their order.
WITH spellings AS (
    SELECT
        *,
        {{ ticked("cell") | indent(8) }} AS is_ticked,
        nullif(TRY_CAST(replace(cell, ',', '.') AS DOUBLE), 'NaN') AS amount
    FROM {{ cells }} AS cells
)

SELECT
    {{ names | literal }}[position] AS name,
    sum(rows) AS rows,
    coalesce(sum(rows) FILTER (is_ticked), 0) AS ticked,
    count(cell) FILTER (NOT is_ticked) > 0 AS marks_absence,
    count(cell) = sum(rows) AS all_differ,
    count(cell) AS different,
    count(*) FILTER (amount > 0) AS amounts,
    sum(amount * rows) FILTER (amount > 0) / sum(rows) FILTER (amount > 0) AS mean_amount,
    coalesce(sum(rows) FILTER (cell IS NOT NULL), 0) AS filled,
    avg(length(cell)) AS mean_length,
    count(*) FILTER (amount NOT IN (0, 1)) > 0 AS quantities,
    count(*) FILTER (amount <> round(amount)) > 0 AS fractions,
    coalesce(max(amount) - min(amount) + 1 = sum(rows) AND sum(rows) > 3, FALSE) AS counts_rows,
    min(cell) FILTER (is_ticked IS NULL) AS stray
FROM spellings
GROUP BY position
ORDER BY position
{% endmacro %}

{% macro texts(source, names, limit) %}
-- In: a table. Out: the named columns of its first rows, as text.
SELECT {% for name in names %}
    CAST({{ name | identifier }} AS VARCHAR) AS cell_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ source }}
LIMIT {{ limit }}
{% endmacro %}
