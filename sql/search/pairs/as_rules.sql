-- In: pairs. Out: the same rows, with each side as an itemset.
SELECT * REPLACE ([lhs] AS lhs, [rhs] AS rhs) FROM {{ pairs }}
