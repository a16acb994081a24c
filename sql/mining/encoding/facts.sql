-- In: the groups and the tally of items. Out: one row of totals, and some names that differ only
-- in letter case.
WITH names AS (SELECT {{ "DISTINCT " if grouped }}name FROM {{ tally }}),
spellings AS (
    SELECT min(name) AS one, max(name) AS other
    FROM names
{% if text %}
    GROUP BY lower(name)
{% endif %}
    HAVING {{ "count(*) > 1" if text else "FALSE" }}
)
SELECT totals.*, (SELECT count(*) FROM names) AS items,
    (SELECT list_sort(list([one, other])) FROM spellings) AS spellings
FROM (
    SELECT CAST(sum(n) AS BIGINT) AS baskets, CAST(sum(left_out) AS BIGINT) AS left_out,
        min(min_count) FILTER (WHERE n > 0) AS least_count
    FROM {{ groups }}
) AS totals
