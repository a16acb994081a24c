{#
A slope with the covariates held level: that of what they leave of the outcome on what they leave
of the exposure (Frisch and Waugh, 1933; Robinson, 1988).
#}
{% from "bias/macros.sql" import block_of, leading %}

{% macro halves(rows, middle) %}
-- The rows as two groups, by which the covariates of a trend are screened and described.
SELECT *, CASE WHEN exposure > {{ middle | literal }} THEN 'high' ELSE 'low' END AS treatment
FROM {{ rows }}
WHERE exposure IS NOT NULL
{% endmacro %}

{% macro extent(rows) %}
SELECT sum(weight * exposure) / sum(weight) AS middle, min(exposure) AS low, max(exposure) AS high
FROM {{ rows }}
WHERE exposure IS NOT NULL
{% endmacro %}

{% macro contributions(rows, outcome, covariates, modelled, carried, clustered) %}
-- What each row adds to the slope, as intervals.sums takes it. The averages of the row's block
-- are taken off. In: numbered rows or, if `modelled`, weighting.scored.
WITH left_over AS (
    SELECT
        grp, weight, {{ leading(carried) }}{{ block_of(covariates) }} AS block,
{% if modelled %}
        exposure - scores[1] AS x, outcome - predictions[1] AS y, inflation
    FROM {{ rows }}
{% else %}
        exposure AS x, {{ outcome }} AS y, 1 AS inflation
    FROM {{ rows }}
    WHERE {{ outcome }} IS NOT NULL
{% endif %}
),
blocks AS (
    SELECT
        block,
        sum(weight) AS n,
        sum(weight * x) / n AS block_x,
        sum(weight * y) / n AS block_y,
        CAST(max(x) > min(x) AS INTEGER) AS varies
    FROM left_over
    GROUP BY block
)
SELECT
    grp, 0 AS versus, weight, {{ leading(carried) }}0e0 AS centre,
    varies * (x - block_x) AS signed_pull,
    abs(signed_pull) AS pull,
    pull * pull AS mass,
    signed_pull * (y - block_y) AS treated,
    0e0 AS base,
    1 AS among,
    varies AS matched,
    inflation{{ " * n / greatest(n - 1, 1)" if not clustered }} AS inflation
FROM left_over
JOIN blocks ON blocks.block IS NOT DISTINCT FROM left_over.block
{% endmacro %}

{% macro levels(sums) %}
-- In: intervals.sums. Out: as weighting.levels, with the slope as the average.
SELECT grp, versus AS arm, treated / nullif(mass, 0) AS average, matched / among AS matched_share,
    CAST(NULL AS DOUBLE) AS effective_n
FROM {{ sums }}
{% endmacro %}

{% macro weights(contributions) %}
-- The slope compares the rows above their expected exposure with those below it.
-- Out: as balance.standardised takes them.
SELECT * EXCLUDE (pull), 1 AS side, greatest(signed_pull, 0) AS pull, CAST(treatment = 'high' AS INTEGER) AS was
FROM {{ contributions }}
UNION ALL
SELECT * EXCLUDE (pull), 0 AS side, greatest(-signed_pull, 0) AS pull, CAST(treatment = 'low' AS INTEGER) AS was
FROM {{ contributions }}
{% endmacro %}
