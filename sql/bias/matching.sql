{# Differences by exact matching, as in HypDB (Salimi, Gehrke and Suciu, 2018). #}
{% from "bias/macros.sql" import matched %}

{% macro matched_share(rows, covariates, reference, min_block) %}
-- The share of rows that adjusting for some covariates would keep: when all treatment values are
-- matched together, and on average when each is matched with the reference alone.
-- In: numbered rows.
WITH cells AS (
    SELECT
        grp,
        arm,
        row(grp{% for each in covariates %}, {{ matched(each, each.key) }}{% endfor %}) AS block,
        sum(weight) AS n
    FROM {{ rows }}
    GROUP BY ALL
),
compared AS (
    SELECT
        *,
        count(*) FILTER (n >= {{ min_block }}) OVER (PARTITION BY block)
            = count(DISTINCT arm) OVER (PARTITION BY grp) AS holds_all,
        max(n) FILTER (arm = {{ reference }}) OVER (PARTITION BY block) AS reference_n,
        sum(n) FILTER (arm = {{ reference }}) OVER (PARTITION BY grp) AS reference_total
    FROM cells
),
pairs AS (
    SELECT
        coalesce(
            sum(n + reference_n) FILTER (n >= {{ min_block }} AND reference_n >= {{ min_block }})
                / (sum(n) + any_value(reference_total)),
            0
        ) AS share
    FROM compared
    WHERE arm <> {{ reference }}
    GROUP BY grp, arm
)
SELECT
    (SELECT coalesce(sum(n) FILTER (holds_all), 0) / sum(n) FROM compared) AS together,
    (SELECT coalesce(avg(share), 0) FROM pairs) AS pairwise
{% endmacro %}

{% macro balance_cells(rows, covariates) %}
-- One test a context, of the treatment against the covariates taken jointly.
-- In: numbered rows. Out: test, stratum, x, y, n.
SELECT grp AS test, 0 AS stratum, arm AS x, dense_rank() OVER (ORDER BY block) AS y, n
FROM (
    SELECT
        grp,
        arm,
        row(grp{% for each in covariates %}, {{ matched(each, each.key) }}{% endfor %}) AS block,
        CAST(sum(weight) AS DOUBLE) AS n
    FROM {{ rows }}
    GROUP BY ALL
)
{% endmacro %}

{% macro blocks(rows, stored, comparisons) %}
-- The outcome within each treatment value and cell, for every comparison to be made. A block is
-- the rows of a context that are alike in the covariates, and a cell those alike in the mediators too.
-- In: numbered rows. Out: outcome_number, kind, grp, block, cell, arm, min_block, n, average, variance.
WITH counted AS (
{% for number, outcome, kind, covariates, mediators, min_block in comparisons %}
    SELECT
        {{ number }} AS outcome_number,
        {{ kind | literal }} AS kind,
        grp,
        dense_rank() OVER (ORDER BY block) AS block,
        dense_rank() OVER (ORDER BY block, cell) AS cell,
        arm,
        {{ min_block }} AS min_block,
        n,
        average,
        squares
    FROM (
        SELECT
            grp,
            arm,
            row(grp{% for each in covariates %}, {{ matched(each, each.key) }}{% endfor %}) AS block,
            row(grp{% for each in mediators %}, {{ matched(each, each.key) }}{% endfor %}) AS cell,
            CAST(sum(weight) AS DOUBLE) AS n,
            fsum(weight * {{ outcome.key }}) / n AS average,
            -- Taken about a typical value, so that a large mean does not swallow the variance.
            greatest(
                0,
                fsum(weight * ({{ outcome.key }} - centre) ** 2)
                    - fsum(weight * ({{ outcome.key }} - centre)) ** 2 / n
            ) AS squares
        FROM {{ rows }}, (SELECT min({{ outcome.key }}) AS centre FROM {{ stored }})
        WHERE {{ outcome.key }} IS NOT NULL
        GROUP BY 1, 2, 3, 4
    )
    {{ "UNION ALL" if not loop.last }}
{% endfor %}
)
SELECT
    * EXCLUDE (squares),
    -- A few rows can be all alike by chance, so each cell borrows one row's worth of the
    -- variance within all the cells.
    (squares + sum(squares) OVER context / nullif(sum(n - 1) OVER context, 0)) / n AS variance
FROM counted
WINDOW context AS (PARTITION BY outcome_number, kind, grp)
ORDER BY outcome_number, kind, cell, arm
{% endmacro %}

{% macro weighted(blocks, reference) %}
-- The cells that each comparison keeps, weighted by P(block) and P(cell | reference, block).
-- In: blocks. A comparison is of the value `versus` with the reference; where `versus` is NULL,
-- of all the values at once.
WITH cells AS (
    SELECT
        *,
        sum(n) OVER (PARTITION BY outcome_number, kind, grp, arm) AS arm_n,
        count(DISTINCT arm) OVER (PARTITION BY outcome_number, kind, grp) AS arms
    FROM {{ blocks }}
),
others AS (
    SELECT DISTINCT outcome_number, kind, grp, arm AS versus FROM cells WHERE arm <> {{ reference }}
),
compared AS (
    SELECT *, NULL AS versus FROM cells WHERE kind = 'direct'
    UNION ALL
    SELECT * REPLACE (2 AS arms), arm AS versus FROM cells WHERE arm <> {{ reference }}
    UNION ALL
    SELECT cells.* REPLACE (2 AS arms), versus
    FROM cells
    JOIN others USING (outcome_number, kind, grp)
    WHERE arm = {{ reference }}
),
kept AS (
    SELECT
        *,
        sum(n) OVER (PARTITION BY outcome_number, kind, versus, block) AS block_n,
        max(n) FILTER (arm = {{ reference }}) OVER in_cell AS reference_n
    FROM compared
    WINDOW in_cell AS (PARTITION BY outcome_number, kind, versus, cell)
    QUALIFY count(*) FILTER (n >= min_block) OVER in_cell = arms AND reference_n IS NOT NULL
),
within_blocks AS (
    SELECT
        *,
        reference_n
            / sum(reference_n) OVER (PARTITION BY outcome_number, kind, versus, block, arm) AS cell_share
    FROM kept
)
SELECT
    *,
    block_n / sum(block_n * cell_share) OVER (PARTITION BY outcome_number, kind, grp, versus, arm)
        AS block_share
FROM within_blocks
ORDER BY outcome_number, kind, versus, cell, arm
{% endmacro %}

{% macro differences(weighted, reference) %}
-- Each treatment value less the reference, with the variance of that difference.
-- In: weighted. Out: outcome_number, kind, grp, arm, difference, variance, df, matched_share.
WITH cells AS (
    SELECT
        outcome_number, kind, grp, treated.arm, block,
        treated.block_share, treated.cell_share, treated.block_n, treated.reference_n,
        (treated.n + base.n) / (treated.arm_n + base.arm_n) AS matched_share,
        treated.average - base.average AS difference,
        (treated.block_share * treated.cell_share) ** 2 * treated.variance / treated.n AS treated_noise,
        (treated.block_share * treated.cell_share) ** 2 * base.variance / base.n AS base_noise,
        treated_noise ** 2 / greatest(treated.n - 1, 1)
            + base_noise ** 2 / greatest(base.n - 1, 1) AS unsteadiness
    FROM {{ weighted }} AS treated
    JOIN {{ weighted }} AS base USING (outcome_number, kind, grp, versus, block, cell)
    WHERE treated.arm = versus AND base.arm = {{ reference }}
),
centred AS (
    SELECT
        *,
        sum(cell_share * difference) OVER in_block AS block_difference,
        sum(reference_n) OVER in_block AS block_reference_n,
        sum(block_share * cell_share * difference) OVER in_comparison AS overall
    FROM cells
    WINDOW
        in_block AS (PARTITION BY outcome_number, kind, grp, arm, block),
        in_comparison AS (PARTITION BY outcome_number, kind, grp, arm)
)
SELECT
    outcome_number, kind, grp, arm,
    any_value(overall) AS difference,
    -- The delta method: the cells' averages are estimates, and so are both sets of shares.
    sum(
        treated_noise + base_noise
        + block_share ** 2 * cell_share * (centred.difference - block_difference) ** 2 / block_reference_n
        + block_share ** 2 * cell_share * (block_difference - overall) ** 2 / block_n
    ) AS variance,
    -- Welch and Satterthwaite.
    sum(treated_noise + base_noise) ** 2 / nullif(sum(unsteadiness), 0) AS df,
    sum(matched_share) AS matched_share
FROM centred
GROUP BY outcome_number, kind, grp, arm
{% endmacro %}
