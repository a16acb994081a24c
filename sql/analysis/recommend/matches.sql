-- In: the holders of nodes, unweighted. Out: the same, with one number for a basket.
SELECT chunk + place AS basket, node FROM {{ holders }}
