{# Differences by exact matching, as in HypDB (Salimi, Gehrke and Suciu, 2018). #}
{% from "bias/macros.sql" import block_of, in_population, matched %}

{% macro matched_share(rows, covariates, reference, min_block, clustered) %}
-- The share of rows that matching each treatment value with the reference would keep, on average.
-- With no reference, the share in blocks that are large enough. In: numbered rows.
WITH cells AS (
    SELECT
        grp,
        {{ "0" if reference is none else "arm" }} AS side,
        hash(grp{% for each in covariates %}, {{ each.key }} IS NULL, {{ matched(each, each.key) }}{% endfor %}) AS block,
        sum(weight) AS n,
        {{ "count(DISTINCT cluster)" if clustered else "sum(weight)" }} >= {{ min_block }} AS is_enough
    FROM {{ rows }}
    GROUP BY 1, 2, 3
),
sides AS (
    SELECT grp, side, sum(n) AS n FROM cells GROUP BY grp, side
),
enough AS (
    SELECT *, max(n) FILTER (side = {{ reference or 0 }}) OVER (PARTITION BY block) AS reference_n
    FROM cells
    WHERE is_enough
),
pairs AS (
    SELECT coalesce(sum(enough.n + reference_n), 0) / (treated.n + base.n) AS share
    FROM sides AS treated
    JOIN sides AS base ON base.grp = treated.grp AND base.side = {{ reference or 0 }}
    LEFT JOIN enough ON enough.grp = treated.grp AND enough.side = treated.side
    {{ "WHERE treated.side <> base.side" if reference is not none }}
    GROUP BY treated.grp, treated.side, treated.n, base.n
)
SELECT coalesce(avg(share), 0) AS share FROM pairs
{% endmacro %}

{% macro pieces(rows, outcome, covariates, mediators, clustered) %}
-- The outcome within each treatment value, cell and cluster. A block is the rows of a context that
-- are alike in the covariates, and a cell those alike in the mediators too.
-- In: numbered rows. Out: grp, block, cell, arm, cluster, n, and sums about `centre`.
SELECT
    * EXCLUDE (block_key, cell_key),
    dense_rank() OVER (ORDER BY block_key) AS block,
    dense_rank() OVER (ORDER BY block_key, cell_key) AS cell
FROM (
    SELECT
        grp,
        arm,
        {{ block_of(covariates) }} AS block_key,
        {{ block_of(mediators) }} AS cell_key,
        {{ "cluster" if clustered else "grp AS cluster" }},
        max(least_outcome) AS centre,
        CAST(sum(weight) AS DOUBLE) AS n,
        -- Taken about a typical value, so that a large mean does not swallow the variance.
        fsum(weight * ({{ outcome }} - least_outcome)) AS total,
        fsum(weight * ({{ outcome }} - least_outcome) * ({{ outcome }} - least_outcome)) AS squares
    FROM {{ rows }}, (SELECT min({{ outcome }}) AS least_outcome FROM {{ rows }})
    WHERE {{ outcome }} IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5
)
{% endmacro %}

{% macro weighted(pieces, reference, population, min_block, is_direct) %}
-- The cells that each comparison keeps, weighted by P(block) in the population and by
-- P(cell | reference, block). A comparison is of the value `versus` with the reference; where
-- `versus` is NULL, of all the values at once.
WITH counted AS (
    SELECT
        grp, block, cell, arm, max(centre) AS centre, sum(piece.n) AS n,
        sum(total) / sum(piece.n) AS average,
        greatest(0, sum(piece.squares) - sum(total) ** 2 / sum(piece.n)) AS squares
    FROM {{ pieces }} AS piece
    GROUP BY grp, block, cell, arm
),
cells AS (
    SELECT
        * EXCLUDE (squares),
        -- A few rows can be all alike by chance, so each cell borrows one row's worth of the
        -- variance within all the cells.
        (squares + sum(squares) OVER context / nullif(sum(n - 1) OVER context, 0)) / n AS variance,
        count(DISTINCT arm) OVER context AS arms,
{% for part in ("cell", "block", "grp") %}
        sum(n) FILTER ({{ in_population(population, reference) }}) OVER (PARTITION BY {{ part }}) AS in_{{ part }}_n,
{% endfor %}
    FROM counted
    WINDOW context AS (PARTITION BY grp)
),
compared AS (
    SELECT *, NULL AS versus FROM cells
    UNION ALL
    SELECT * REPLACE (2 AS arms), arm AS versus FROM cells WHERE arm <> {{ reference }}
    UNION ALL
    SELECT cells.* REPLACE (2 AS arms), versus
    FROM cells
    JOIN (SELECT DISTINCT grp, arm AS versus FROM cells WHERE arm <> {{ reference }}) AS others USING (grp)
    WHERE arm = {{ reference }}
),
-- The population's rows in each cell, block and context. For overlap, those of the comparison.
sized AS (
    SELECT
        *,
{% for part in ("cell", "block", "grp") %}
        {{ ("sum(n) OVER (PARTITION BY versus, %s)" if population == "overlap" else "in_%s_n") % part }} AS {{ part }}_n,
{% endfor %}
    FROM compared
),
kept AS (
    SELECT *, {{ "max(n) FILTER (arm = %d) OVER in_cell" % reference if is_direct else "1e0" }} AS reference_n
    FROM sized
    WINDOW in_cell AS (PARTITION BY versus, cell)
    QUALIFY count(*) FILTER (n >= {{ min_block }}) OVER in_cell = arms AND reference_n IS NOT NULL
),
within_blocks AS (
    SELECT
        *,
        sum(cell_n) OVER in_block AS kept_n,
        sum(reference_n) OVER in_block AS block_reference_n,
        reference_n / sum(reference_n) OVER in_block AS cell_share
    FROM kept
    WINDOW in_block AS (PARTITION BY versus, block, arm)
)
SELECT
    *,
    block_n / sum(block_n * cell_share) OVER in_arm AS block_share,
    sum(cell_n) OVER in_arm / grp_n AS matched_share,
    sum(cell_share * average) OVER (PARTITION BY versus, block, arm) AS block_average,
    sum(block_n * cell_share * average) OVER in_arm / sum(block_n * cell_share) OVER in_arm AS overall
FROM within_blocks
WINDOW in_arm AS (PARTITION BY grp, versus, arm)
ORDER BY versus, cell, arm
{% endmacro %}

{% macro levels(weighted) %}
-- In: weighted. Out: as weighting.levels.
SELECT
    grp, arm, max(centre + overall) AS average, max(matched_share) AS matched_share,
    1 / sum((block_share * cell_share) ** 2 / n) AS effective_n
FROM {{ weighted }}
WHERE versus IS NULL
GROUP BY grp, arm
{% endmacro %}

{# Each kept cell of a treatment value, beside the reference's. #}
{% macro _pairs(weighted, reference) %}
{{ weighted }} AS treated
JOIN {{ weighted }} AS base
    ON base.versus = treated.versus AND base.cell = treated.cell
    AND treated.arm = treated.versus AND base.arm = {{ reference }}
{%- endmacro %}

{% macro differences(weighted, reference) %}
-- Each treatment value less the reference, where the rows are independent.
-- In: weighted. Out: as intervals.sandwich.
{% set share = "(treated.block_share * treated.cell_share)" %}
{% set ratio = "((treated.centre + treated.overall) / nullif(base.centre + base.overall, 0))" %}
SELECT
    treated.grp,
    treated.arm,
    max(treated.centre + treated.overall) AS average,
    max(base.centre + base.overall) AS base,
    max(treated.overall - base.overall) AS difference,
    -- The delta method: the cells' averages are estimates, and so are both sets of shares.
{% for name, c in (("variance", "1"), ("ratio_variance", ratio)) %}
    sum(
        {{ share }} ** 2 * (treated.variance / treated.n + {{ c }} ** 2 * base.variance / base.n)
        + {{ share }} * treated.block_share * (
            (treated.average - treated.block_average - {{ c }} * (base.average - base.block_average)) ** 2
                / treated.block_reference_n
            + (treated.block_average - treated.overall - {{ c }} * (base.block_average - base.overall)) ** 2
                / treated.block_n
        )
    ) AS {{ name }},
{% endfor %}
    -- Welch and Satterthwaite.
    sum({{ share }} ** 2 * (treated.variance / treated.n + base.variance / base.n)) ** 2 / nullif(sum(
        {{ share }} ** 4 * (
            (treated.variance / treated.n) ** 2 / greatest(treated.n - 1, 1)
            + (base.variance / base.n) ** 2 / greatest(base.n - 1, 1)
        )
    ), 0) AS df,
    max(treated.matched_share) AS matched_share
FROM {{ _pairs(weighted, reference) }}
GROUP BY treated.grp, treated.arm
{% endmacro %}

{% macro contributions(pieces, weighted, reference, population) %}
-- What each cluster adds to each comparison, as intervals.sums takes it. In: pieces, weighted.
{% set share = "treated.block_share * treated.cell_share" %}
{% set counts = "piece.arm IN (treated.arm, base.arm)" if population == "overlap" else in_population(population, reference, "piece.arm") %}
{% set own_n = "CASE piece.arm WHEN treated.arm THEN treated.n WHEN base.arm THEN base.n END" %}
SELECT
    piece.grp, treated.versus, piece.cluster, piece.centre, 1 AS weight,
    CAST({{ counts }} AS INTEGER) * piece.n * treated.block_share / treated.kept_n AS mass,
{% for side in ("treated", "base") %}
    mass * {{ side }}.block_average
        + CAST(piece.arm = {{ side }}.arm AS INTEGER) * {{ share }} * (piece.total - piece.n * {{ side }}.average) / {{ side }}.n
        + CAST(piece.arm = base.arm AS INTEGER) * treated.block_share * piece.n / treated.block_reference_n
            * ({{ side }}.average - {{ side }}.block_average) AS {{ side }},
{% endfor %}
    coalesce({{ share }} * piece.n / {{ own_n }}, 0) AS pull,
    mass * treated.matched_share AS matched,
    mass AS among,
    -- Bell and McCaffrey: a cluster draws its cell's average towards itself.
    coalesce({{ own_n }} / nullif({{ own_n }} - piece.n, 0), 1) AS inflation
FROM {{ _pairs(weighted, reference) }}
JOIN {{ pieces }} AS piece ON piece.cell = treated.cell
{% endmacro %}

{% macro weights(rows, outcome, covariates, held, weighted, reference) %}
-- The weight that matching gives each row. Out: as balance.standardised takes them.
WITH alike AS (
    SELECT *, dense_rank() OVER (ORDER BY {{ block_of(covariates) }}) AS block
    FROM (
        SELECT grp, arm, {{ held | join(", ", "key") }}, sum(weight) AS weight
        FROM {{ rows }}
        WHERE {{ outcome }} IS NOT NULL
        GROUP BY ALL
    )
),
compared AS (
    SELECT alike.*, others.versus
    FROM alike
    JOIN (SELECT DISTINCT grp, arm AS versus FROM alike WHERE arm <> {{ reference }}) AS others
        ON others.grp = alike.grp AND alike.arm IN (others.versus, {{ reference }})
)
SELECT compared.*, coalesce(kept.block_share / kept.n, 0) AS pull
FROM compared
LEFT JOIN {{ weighted }} AS kept
    ON kept.versus = compared.versus AND kept.block = compared.block AND kept.arm = compared.arm
{% endmacro %}
