-- In: the frequent pairs. Out: strings of bits for those that have a sibling to join: one for
-- their buckets, and one for their items.
SELECT bitstring_agg(parent * {{ stride }} + item, 0, {{ buckets - 1 }}) AS is_full,
    bitstring_agg(parent, 0, {{ stride - 1 }}) | bitstring_agg(item, 0, {{ stride - 1 }}) AS is_paired
FROM (SELECT parent, item FROM {{ nodes }} WHERE NOT perfect QUALIFY count(*) OVER (PARTITION BY parent) > 1)
