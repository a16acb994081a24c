-- Gives generated `lines` 200,000 customers, 50 stores and 365 days. Nine visits in ten are to the customer's home store.
CREATE OR REPLACE TABLE lines AS
WITH visits AS (
    SELECT *, CAST(hash(concat(basket, '/who')) % 200000 AS INTEGER) AS customer,
        DATE '2023-01-01' + CAST(365 * basket // (SELECT max(basket) + 1 FROM lines) AS INTEGER) AS day
    FROM lines
)
SELECT basket, item, customer,
    'S' || CASE WHEN hash(concat(basket, '/away')) % 10 = 0 THEN hash(concat(basket, '/where')) % 50 ELSE customer % 50 END AS store, day
FROM visits
ORDER BY basket;
