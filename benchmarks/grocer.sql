-- A year of a made-up grocer: 1.5M lines, 60,000 products, 2,500 households, the day, and five columns that could confound.
-- Households have favourites; stores, seasons and tills have products of their own; and 30 pairs truly go together.
CREATE OR REPLACE MACRO chance(a, b) AS hash(concat(a, '/', b)) / 18446744073709551616e0;
CREATE TABLE lines AS
WITH visits AS (
    SELECT range AS invoice, CAST(2500 * pow(chance(range, 'who'), 2) AS INTEGER) AS household, DATE '2024-01-01' + CAST(range // 411 AS INTEGER) AS day,
        CAST(1 + 9 * -ln(1 - chance(range, 'size')) AS INTEGER) AS size, ['card', 'cash', 'app'][CAST(1 + hash(range, 'pay') % 3 AS INTEGER)] AS payment,
        CAST(hash(range, 'till') % 8 AS INTEGER) AS till, chance(range, 'coupon') < 0.1 AS coupon
    FROM range(150000)
),
slots AS (SELECT *, household % 40 AS store, month(day) AS month, unnest(range(size)) AS slot FROM visits),
drawn AS (SELECT *, chance(invoice, slot) AS kind, chance(slot, invoice + 0.5) AS pick FROM slots),
sold AS (
    SELECT invoice, CASE
        WHEN kind < 0.25 THEN hash(household, floor(30 * pick * pick)) % 60000
        WHEN kind < 0.30 THEN 1000 + store * 10 + floor(10 * pick)
        WHEN kind < 0.35 THEN 2000 + month * 10 + floor(10 * pick)
        ELSE floor(pow(60000 * pick * pick, 0.5 + 0.5 * pick))
    END AS product
    FROM drawn
    UNION ALL
    SELECT invoice, unnest([3000 + 2 * (hash(invoice, 'which') % 30), 3001 + 2 * (hash(invoice, 'which') % 30)]) FROM visits WHERE chance(invoice, 'errand') < 0.04
)
SELECT invoice AS basket, household, 'P' || CAST(product AS BIGINT) AS item, 'S' || household % 40 AS store, day, month(day) AS month, payment, till, coupon
FROM sold JOIN visits USING (invoice)
ORDER BY basket;
