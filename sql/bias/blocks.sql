{% from "bias/macros.sql" import matched %}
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
