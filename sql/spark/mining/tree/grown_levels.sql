-- In: what mining/bitmaps/grow made. Out: its levels, which on Spark are one that is parked, or none.
SELECT parked FROM (VALUES (TRUE)) AS levels (parked) WHERE {{ grown.rows }} > 0
