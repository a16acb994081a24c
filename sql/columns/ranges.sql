{# Cuts a quantity into ranges of equal count: for the items of records, and for the bins of a covariate. #}

{# In: a `tally` with each `value` and its number of rows, n. Out: the same, with the value `below` each, and whether
   it `starts_range`. Each quantile is moved to the nearer end of the value in which it falls, so that a very common
   value gets a range to itself. Ties may leave fewer ranges than `count`. NULL is in none. Saved rules name their
   ranges, so even the rounding here must not change. #}
{% macro with_starts(tally, count) %}
SELECT *, lag(value) OVER (ORDER BY value ASC NULLS LAST) AS below,
    value IS NOT NULL AND place > lag(place) OVER (ORDER BY value ASC NULLS LAST) AS starts_range
FROM (
    SELECT *, nearest - CAST(abs(lower_end - nearest) > abs(upper_end - nearest) AS INTEGER) AS place
    FROM (
        SELECT *, round((lower_end + upper_end) / 2) AS nearest
        FROM (
            SELECT *, (so_far - n) / total * parts AS lower_end, so_far / total * parts AS upper_end
            FROM (
                SELECT *, CAST(sum(n) OVER (ORDER BY value ASC NULLS LAST) AS DOUBLE) AS so_far, {{ count }} AS parts,
                    CAST(sum(n) FILTER (value IS NOT NULL) OVER () AS DOUBLE) AS total
                FROM {{ tally }}
            ) AS summed
        ) AS ends
    ) AS quantiles
) AS placed
{% endmacro %}
