{% from "sources/cells.sql" import tidy_list %}
{# The formats of other miners. In: a file's lines, as `items`. #}

{% set is_data = "items[1] NOT IN ('#', '%', '@')" %}

{% macro stray(lines, pattern) %}
-- Out: a line that is neither a remark nor in one of SPMF's formats, if there is any.
SELECT items AS line
FROM {{ lines }}
WHERE {{ is_data }} AND NOT regexp_full_match(items, {{ pattern | literal }})
LIMIT 1
{% endmacro %}

{# Out: each line's items, under the names that lines such as @ITEM=1=tea give them. `in_steps`, a row is what stands
   before a -1: sequence, step, items, and `time`, which is its stamp, such as <3>, or else the step. #}
{% macro baskets(lines, in_steps) %}
WITH names AS (
    SELECT split_part(items, '=', 2) AS code, min(regexp_replace(items, '^@ITEM=[^=]*=', '')) AS name
    FROM {{ lines }}
    WHERE starts_with(items, '@ITEM=')
    GROUP BY code
),

-- Utilities follow a colon or stand in brackets.
sequences AS (
    SELECT row_number() OVER () AS sequence,
        regexp_replace(split_part(items, ':', 1), '\[[^\]]*\]|\s', ' ', 'g') AS line
    FROM {{ lines }}
    WHERE {{ is_data }}
),

steps AS (
    SELECT sequence, step, coalesce(TRY_CAST(regexp_extract(text, '<(\d+)>', 1) AS BIGINT), step) AS "time",
        list_filter(
            string_split(regexp_replace(text, '<\d+>', ' ', 'g'), ' '), lambda token: token[1] BETWEEN '0' AND '9'
        ) AS codes
    FROM (
        SELECT sequence, unnest(parts) AS text, unnest(range(len(parts))) AS step
        FROM (SELECT sequence, {{ "string_split(line, '-1')" if in_steps else "[line]" }} AS parts FROM sequences)
    )
    WHERE step = 0 OR len(codes) > 0
)

SELECT {{ 'sequence, step, "time", ' if in_steps }}list(coalesce(name, code)) FILTER (code IS NOT NULL) AS items
FROM (SELECT *, unnest(CASE WHEN len(codes) > 0 THEN codes ELSE [NULL] END) AS code FROM steps)
LEFT JOIN names USING (code)
GROUP BY sequence, step, "time"
ORDER BY sequence, step
{% endmacro %}

{% set words = "regexp_split_to_array(items, '\\s+')" %}

{% macro stray_event(lines) %}
SELECT items AS line FROM {{ lines }}
WHERE NOT regexp_matches(items, '^\d{1,18}\s+\d{1,18}\s')
    OR TRY_CAST({{ words }}[3] AS BIGINT) IS DISTINCT FROM len({{ words }}) - 3
LIMIT 1
{% endmacro %}

{% macro events(lines) %}
SELECT CAST(words[1] AS BIGINT) AS sequence, CAST(words[2] AS BIGINT) AS step, step AS "time", words[4:] AS items
FROM (SELECT {{ words }} AS words FROM {{ lines }})
{% endmacro %}

{% macro items(steps) %}SELECT items FROM {{ steps }}{% endmacro %}

{% macro orange(lines) %}
-- Out: each line's items, without their quantities, as in tea=2.
SELECT {{ tidy_list("names") }} AS items
FROM (
    SELECT [
        trim(regexp_replace(entry, '=\s*[\d.]+\s*$', ''), ' "')
        FOR entry IN regexp_extract_all(items, '(?:"[^"]*"|[^,|;"])+')
        IF NOT regexp_matches(entry, '=\s*0(\.0*)?\s*$')
    ] AS names
    FROM {{ lines }}
)
{% endmacro %}
