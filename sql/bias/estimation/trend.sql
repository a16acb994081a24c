{#
A slope adjusted for the covariates: the regression of the outcome's residual on the exposure's (Frisch and Waugh,
    1933; Robinson, 1988).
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

{% macro scores(rows, outcome, covariates, carried, clustered) %}
-- The slope's scores, as inference/influence.sql describes: it is Σxy / Σx² of the residuals, from which the
-- averages of each row's block are taken off. In: numbered rows; or with no `outcome`, rows that models have scored.
WITH left_over AS (
    SELECT
        grp, weight, {{ leading(carried) }}{{ block_of(covariates) }} AS block,
{% if not outcome %}
        exposure - log_odds[1] AS x, outcome - predictions[1] AS y, leverage_factor
    FROM {{ rows }}
{% else %}
        exposure AS x, {{ outcome }} AS y, 1 AS leverage_factor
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
    varies * (x - block_x) AS exposure_residual,
    abs(exposure_residual) AS balancing_weight,
    exposure_residual * exposure_residual AS tilt,
    exposure_residual * (y - block_y) AS treated_score,
    0e0 AS base_score,
    1 AS in_population,
    varies AS has_counterpart,
    leverage_factor{{ " * n / greatest(n - 1, 1)" if not clustered }} AS leverage_factor
FROM left_over
JOIN blocks ON blocks.block IS NOT DISTINCT FROM left_over.block
{% endmacro %}

{% macro levels(sums) %}
-- In: influence.sums. Out: as aipw.levels, with the slope as the average.
SELECT grp, versus AS arm, treated_score / nullif(tilt, 0) AS average,
    has_counterpart / in_population AS matched_share, CAST(NULL AS DOUBLE) AS effective_n
FROM {{ sums }}
{% endmacro %}

{% macro weights(scores) %}
-- The slope compares the rows above their expected exposure with those below it.
-- Out: as balance.standardised takes them.
{% for side, sign, half in ((1, "", "high"), (0, "-", "low")) %}
SELECT * REPLACE (greatest({{ sign }}exposure_residual, 0) AS balancing_weight),
    {{ side }} AS side, CAST(treatment = '{{ half }}' AS INTEGER) AS unadjusted_weight
FROM {{ scores }}
{{ "UNION ALL" if loop.first }}
{% endfor %}
{% endmacro %}
