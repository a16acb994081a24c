-- In: wanted pairs. Out: one string of bits, set for their buckets, as in packed/full_buckets.
SELECT bitstring_agg((CAST(hash(parent) % {{ buckets }} AS INTEGER) + item) % {{ buckets }}, 0, {{ buckets - 1 }}) AS is_full
FROM {{ wanted }}
WHERE length > 0
