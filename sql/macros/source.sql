-- The user's rows. `query` takes nothing but a single SELECT.
SELECT * FROM {{ "query" if is_select else "query_table" }}({{ source.literal }})
