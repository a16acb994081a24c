-- In: Parquet files. Out: their rows, with columns matched by name.
SELECT * FROM read_parquet({{ paths | literal }}, union_by_name = {{ (paths | length > 1) | literal }})
