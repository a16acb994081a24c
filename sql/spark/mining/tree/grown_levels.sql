-- In: what mining/bitmaps/grow made, which on Spark is one parked level or none.
SELECT TRUE AS parked FROM {{ grown }} LIMIT 1
