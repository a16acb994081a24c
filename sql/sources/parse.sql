-- In: SQL text. Out: DuckDB's syntax tree for it, as JSON. Nothing in the text is run.
SELECT json_serialize_sql({{ text | literal }}) AS tree
