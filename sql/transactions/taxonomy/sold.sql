-- In: basket lines. Out: their items, as text.
SELECT CAST(item AS VARCHAR) AS item FROM (SELECT DISTINCT item FROM {{ lines }}) WHERE item IS NOT NULL
