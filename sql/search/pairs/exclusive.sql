-- In: grouped lines of several item columns. Out: the prefix of each column that never has two
-- values in one basket.
WITH spans AS (
    SELECT prefix, min(item) <> max(item) AS several
    FROM {{ lines }} AS lines
    JOIN (SELECT unnest({{ prefixes | literal }}) AS prefix) AS columns ON starts_with(item, prefix)
    GROUP BY prefix, grp, {{ keys | join(", ") }}
)
SELECT prefix FROM spans GROUP BY prefix HAVING NOT bool_or(several)
