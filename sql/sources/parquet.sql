-- In: Parquet files. Out: their rows, with columns matched by name.
SELECT * FROM read_parquet({{ patterns | literal }}, union_by_name = {{ (patterns | length > 1) | literal }})
