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
