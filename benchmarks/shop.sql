-- In: `generated` baskets. Out: the tables of the shop in interfaces.py.
CREATE TABLE sales AS
SELECT md5(basket::VARCHAR)::UUID::VARCHAR AS invoice, 'product ' || item AS product,
    basket % 20 AS region, basket % 2000 AS till, 1 + item % 97 / 4 AS price
FROM (FROM generated UNION ALL FROM generated WHERE hash(basket, item) % 20 = 0)
ORDER BY hash(item, basket);

CREATE TABLE products AS
SELECT DISTINCT product, 'aisle ' || hash(product) % 100 AS aisle FROM sales;

-- The same sales, with who bought them and when.
CREATE TABLE purchases AS
SELECT invoice, product, aisle, region, hash(invoice) % (SELECT count(DISTINCT basket) // 10 FROM generated) AS household,
    DATE '2024-01-01' + (hash(invoice, 1) % 365)::INTEGER AS day
FROM sales
JOIN products USING (product);

-- Members and some regions get more coupons, and also spend more.
CREATE TABLE visits AS
WITH drawn AS (
    SELECT DISTINCT basket % 20 AS region, hash(basket, 1) % 3 = 0 AS member, hash(basket, 2) % 7 AS weekday,
        hash(basket, 3) % 12 AS hour, hash(basket, 4) % 100 AS luck, hash(basket, 5) % 3000 / 100 AS noise, basket
    FROM generated
)
SELECT region, member, weekday, hour, luck < 10 + 2 * region + 30 * member::INTEGER AS coupon,
    noise + region + 8 * member::INTEGER AS spend
FROM drawn;
