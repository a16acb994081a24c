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
