{# A result whose groups lie one after another -> where each of the first starts, and its size. #}
{% set group = by | map("identifier") | join(", ") %}
SELECT min(corrsql_position), count(*)
FROM (SELECT {{ group }}, row_number() OVER () - 1 AS corrsql_position FROM ({{ rows }}))
GROUP BY {{ group }}
ORDER BY 1
LIMIT {{ limit }}
