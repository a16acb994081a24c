-- Market basket analysis in plain SQL, on the demo shop:
--
--   corrsql demo --write .
--   corrsql install shop.duckdb
--   duckdb -readonly shop.duckdb < shop.sql

-- The patterns that can be trusted, by the sales that go beyond what the baskets' size, the time and chance explain.
SELECT family, round(adjusted_lift, 1) AS adjusted_lift, round(excess) AS excess, round(excess_value) AS excess_value
FROM corrsql_findings(
    'sales', basket := 'invoice', item := 'product', time := 'day', value := 'price', sort := 'excess_value', top := 5
);

-- What sells together, and whether the stores alone explain it.
SELECT lhs, rhs, count, round(lift, 2) AS lift, round(adjusted_lift, 2) AS adjusted_lift, verdict
FROM corrsql_rules(
    'sales', basket := 'invoice', item := 'product', min_confidence := 0.3, max_rhs := 1, stratify := 'store'
)
WHERE verdict IN ('reverses', 'vanishes')
LIMIT 5;

-- Each store's three best pairs.
SELECT store, lhs, rhs, count, round(likelihood_ratio, 1) AS likelihood_ratio
FROM corrsql_pairs('sales', basket := 'invoice', item := 'product', by := 'store', top := 3);

-- A CTE filters or reshapes the lines: here July's baskets, by aisle.
WITH july AS (
    SELECT invoice, aisle FROM sales JOIN products USING (product) WHERE month(day) = 7
)
FROM corrsql_itemsets('july', basket := 'invoice', item := 'aisle', min_support := 0.05, kind := 'maximal');

-- The largest sets in which everything goes with everything.
SELECT itemset, count, round(expected, 1) AS expected
FROM corrsql_fully_correlated('sales', basket := 'invoice', item := 'product', threshold := 50);

-- Do those who buy ice cream buy more sorbet? Over all stores yes, and within each store no.
WITH baskets AS (
    SELECT store, bool_or(product = 'ice cream') AS ice_cream, bool_or(product = 'sorbet') AS sorbet
    FROM sales
    GROUP BY invoice, store
)
FROM corrsql_adjusted('baskets', treatment := 'ice_cream', outcome := 'sorbet', covariates := ['store']);

-- Any measure, on counts of your own: together, left side, right side, all baskets.
SELECT corrsql_odds_ratio(4, 10, 13, 100) AS odds_ratio, corrsql_fisher_p(4, 10, 13, 100) AS fisher_p;
