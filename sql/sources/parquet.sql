-- In: Parquet files. Out: their rows, with columns matched by name.
{% set several = (paths | length > 1) | literal %}
SELECT * FROM read_parquet({{ paths | literal }}, union_by_name = {{ several }}{{ ", hive_partitioning = FALSE" if not is_glob }})
