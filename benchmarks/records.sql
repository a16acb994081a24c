-- In: the `lines` of some records. Out: a million records drawn from them, with 15% of the cells redrawn.
CREATE OR REPLACE TABLE lines AS
WITH cells AS (SELECT basket AS origin, split_part(item, '=', 1) AS field, item FROM lines),
drawn AS (
    SELECT basket, field,
        1 + CASE WHEN hash(field || basket) % 100 < 15 THEN hash(basket || field) ELSE hash(basket) END
            % (SELECT max(origin) FROM cells) AS origin
    FROM range(1000000) AS baskets (basket), (SELECT DISTINCT field FROM cells)
)
SELECT basket, item FROM drawn JOIN cells USING (origin, field) ORDER BY basket, field;
