-- In: a table. Out: its rows without the named columns.
SELECT * EXCLUDE ({{ names | map("identifier") | join(", ") }}) FROM {{ source }}
