{# A search by a measure keeps a `floor` for each group: a merit that its answer is sure to reach.
   An upper bound on the measure then rules out whatever could not reach it (Duan et al., 2014). #}

{# Whether a row may reach the floor. Rounding must never lose a row that ties. #}
{% macro reaches() -%}
(floor IS NULL OR corrsql_merit >= floor - 1e-9 * (1 + least(abs(floor), 1e300)))
{%- endmacro %}

{# Out: the rated rows that reach their group's floor: `exactly`, or as far as rounding can tell. #}
{% macro reaching(rated, floors, columns, exactly=false) %}
SELECT {{ columns }}
FROM {{ rated }} AS rated
JOIN (SELECT grp, floor FROM {{ floors }}) AS floors USING (grp)
WHERE {{ "corrsql_merit >= floor" if exactly else reaches() }}
{% endmacro %}

{# Out: grp, n, floor: that of the threshold, or NULL while none is known. #}
{% macro first_floors(groups, floor) %}
SELECT grp, n, CAST({{ floor }} AS DOUBLE) AS floor FROM {{ groups }}
{% endmacro %}

{# Out: the floors, each raised to the merit of its group's last place, where it has rows enough. #}
{% macro raised_floors(floors, rated, top) %}
SELECT grp, n, greatest(floor, merit) AS floor
FROM {{ floors }} AS floors
LEFT JOIN (SELECT grp, max(corrsql_merit, {{ top }})[{{ top }}] AS merit FROM {{ rated }} GROUP BY grp) AS last_places
    USING (grp)
{% endmacro %}

{# Out: for a ladder of counts, the best that a set of at most `length` items can be with that
   count: its items are never seen apart. The columns serve for pairs and for itemsets. #}
{% macro ideals(groups, length) %}
WITH rungs AS (SELECT grp, n, unnest(range(CAST(ceil(50 * ln(1 + n / 50e0)) AS BIGINT))) AS rung FROM {{ groups }}),
ladder AS (SELECT grp, n, 1 + CAST(floor(50 * (exp(rung / 50e0) - 1)) AS BIGINT) AS count FROM rungs)
SELECT grp, n, count, count AS lhs_count, count AS rhs_count, count AS least_count, count AS greatest_count,
    count AS any_count,
    {{ length }} AS length, {{ length }} * ln(CAST(count AS DOUBLE) / n) AS log_ep
FROM ladder
WHERE count < n
{% endmacro %}

{# Out: the groups, with min_count raised past the counts at which not even an ideal set reaches the
   floor. Its merit rises to one peak as its count grows, so a failure below the peak holds for all
   lower counts. #}
{% macro least_counts(groups, floors, ideals) %}
WITH ideals AS (
    SELECT grp, count, corrsql_merit, max(corrsql_merit) OVER (PARTITION BY grp ORDER BY count DESC) AS best_above
    FROM {{ ideals }}
),
too_rare AS (
    SELECT grp, max(count) AS count
    FROM ideals
    JOIN {{ floors }} AS floors USING (grp)
    WHERE best_above > corrsql_merit + 1e-9 * abs(corrsql_merit) AND NOT {{ reaches() }}
    GROUP BY grp
)
SELECT groups.* REPLACE (greatest(min_count, too_rare.count + 1) AS min_count)
FROM {{ groups }} AS groups
LEFT JOIN too_rare USING (grp)
{% endmacro %}
