{% from "sources/cells.sql" import unpivoted %}
{% from "sources/spelled.sql" import is_iso, is_missing, is_number, moment, signed %}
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
