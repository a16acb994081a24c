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

{% macro baskets(lines) %}
-- Out: each line's items, under the names that lines such as @ITEM=1=tea give them.
WITH names AS (
    SELECT split_part(items, '=', 2) AS code, min(regexp_replace(items, '^@ITEM=[^=]*=', '')) AS name
    FROM {{ lines }}
    WHERE starts_with(items, '@ITEM=')
    GROUP BY code
),

-- Utilities follow a colon or stand in brackets. What else is no number marks a time or an end.
codes AS (
    SELECT
        row_number() OVER () AS position,
        list_filter(
            string_split(regexp_replace(split_part(items, ':', 1), '\[[^\]]*\]|<\d+>|\s', ' ', 'g'), ' '),
            lambda token: token[1] BETWEEN '0' AND '9'
        ) AS codes
    FROM {{ lines }}
    WHERE {{ is_data }}
)

SELECT list(coalesce(name, code)) FILTER (code IS NOT NULL) AS items
FROM (SELECT position, unnest(CASE WHEN len(codes) > 0 THEN codes ELSE [NULL] END) AS code FROM codes)
LEFT JOIN names USING (code)
GROUP BY position
ORDER BY position
{% endmacro %}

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
