{# A result whose groups lie one after another -> where each of the first starts, and its size. #}
SELECT min(rowid), count(*)
FROM {{ table }}
GROUP BY {{ by | map("identifier") | join(", ") }}

ORDER BY 1
LIMIT {{ limit }}
