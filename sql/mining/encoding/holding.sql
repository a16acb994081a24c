-- In: grouped lines, and required items. Out: the lines of the baskets that hold them all.
WITH required AS (SELECT DISTINCT name FROM {{ required }}),
holders AS (
    SELECT grp, {{ keys | join(", ") }}
    FROM {{ lines }} AS lines
    JOIN required ON required.name = lines.item
    GROUP BY grp, {{ keys | join(", ") }}
    HAVING count(DISTINCT item) = (SELECT count(*) FROM required)
)
SELECT * FROM {{ lines }} AS lines SEMI JOIN holders USING (grp, {{ keys | join(", ") }})
