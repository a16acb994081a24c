{% macro recursion(level, first, following) %}
-- In: the first rows, and a step that reads its own last rows. Out: all of them.
WITH RECURSIVE {{ level }} AS (
    SELECT * FROM {{ first }}
    UNION ALL
    SELECT * FROM {{ following }}
)
SELECT * FROM {{ level }}
{% endmacro %}
