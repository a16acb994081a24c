{% macro numbered(rows, families) %}
-- In: stored rows. Out: the same rows, numbered from 1 in their order{{ ", within each family" if families }}.
-- Each task numbers its own rows, and adds the count of those in the tasks before it.
{% set family = "corrsql_family, " if families else "" %}
WITH placed AS (
    SELECT *, CAST(corrsql_place >> 33 AS INTEGER) AS corrsql_task
    FROM (SELECT *, monotonically_increasing_id() AS corrsql_place FROM {{ rows }})
),
starts AS (
    SELECT {{ family }}corrsql_task,
        sum(size) OVER (PARTITION BY {{ "corrsql_family" if families else "corrsql_task < 0" }}
            ORDER BY corrsql_task) - size AS corrsql_start
    FROM (SELECT {{ family }}corrsql_task, count(*) AS size FROM placed GROUP BY {{ family }}corrsql_task)
)
SELECT *, corrsql_start +
{% if families %}
    row_number() OVER (PARTITION BY corrsql_family, corrsql_task ORDER BY corrsql_place)
{% else %}
    (corrsql_place & {{ 2 ** 33 - 1 }}) + 1
{% endif %}
    AS corrsql_number
FROM placed
JOIN starts USING ({{ family }}corrsql_task)
{% endmacro %}
