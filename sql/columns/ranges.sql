{# Cuts a quantity into ranges of equal count: for the items of records, and for the bins of a covariate. #}

{# In: a `tally` with each `value` and its number of rows, n. Out: the same, with the value `below` each, and whether
   it `starts_range`. A value belongs where the middle of its rows falls, so that a very common one gets a range to
   itself. Ties may leave fewer ranges than `count`. NULL is in none. #}
{% macro with_starts(tally, count) %}
SELECT *, lag(value) OVER (ORDER BY value ASC NULLS LAST) AS below,
    value IS NOT NULL AND place > lag(place) OVER (ORDER BY value ASC NULLS LAST) AS starts_range
FROM (
    SELECT *, floor(
        {{ count }} * (sum(n) OVER (ORDER BY value ASC NULLS LAST) - n / 2e0)
        / sum(n) FILTER (value IS NOT NULL) OVER ()
    ) AS place
    FROM {{ tally }}
) AS placed
{% endmacro %}
