{# Differences by exact matching, as in HypDB (Salimi, Gehrke and Suciu, 2018). #}
{% from "bias/macros.sql" import block_of, matched, tally %}
{% from "inference/population.sql" import in_population, included %}

{% macro matched_share(rows, covariates, reference, min_block, clustered) %}
-- The `share` of rows that matching each treatment value with the reference would keep, on average; and the share
-- `too_thin`, in blocks that it drops for their size: at the groups' usual mix they would be too small, or nearly so
-- if they have both values. With no reference, the share in blocks that are large enough. In: numbered rows.
WITH cells AS (
    SELECT
        grp,
        {{ "0" if reference is none else "arm" }} AS side,
        hash(grp{% for each in covariates %}, {{ each.key }} IS NULL,
            {{ matched(each, each.key) }}{% endfor %}) AS block,
        sum(weight) AS n,
        {{ "count(DISTINCT cluster)" if clustered else "sum(weight)" }} >= {{ min_block }} AS is_enough
    FROM {{ rows }}
    GROUP BY 1, 2, 3
),
sides AS (
    SELECT grp, side, sum(n) AS n FROM cells GROUP BY grp, side
),
beside_reference AS (
    SELECT
        cells.grp, sides.side, block, max(sides.n) AS side_n,
        sum(cells.n) AS n, count(*) AS present,
        count(*) FILTER (is_enough) = {{ 1 if reference is none else 2 }} AS is_kept
    FROM cells
    JOIN sides ON sides.grp = cells.grp AND cells.side IN (sides.side, {{ reference or 0 }})
    {{ "WHERE sides.side <> %d" % reference if reference is not none }}
    GROUP BY cells.grp, sides.side, block
),
pairs AS (
    SELECT
        sum(blocks.n * CAST(is_kept AS INTEGER)) / sum(blocks.n) AS share,
        sum(blocks.n * CAST(
            NOT is_kept AND blocks.n * least(side_n, base.n) / (side_n + base.n) < present * {{ min_block }} AS INTEGER
        )) / sum(blocks.n) AS too_thin
    FROM beside_reference AS blocks
    JOIN sides AS base ON base.grp = blocks.grp AND base.side = {{ reference or 0 }}
    GROUP BY blocks.grp, blocks.side
)
SELECT coalesce(avg(share), 0) AS share, coalesce(avg(too_thin), 0) AS too_thin FROM pairs
{% endmacro %}

{% macro pieces(rows, outcome, covariates, mediators, clustered, surveyed) %}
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
        -- The number of observations. It is n, except in a survey, whose rows each count once.
        sum({{ tally(surveyed) }}) AS tally,
        sum(weight{{ " * weight" if surveyed }}) AS squared_weights,
        -- The outcome is centred first, so that a large mean costs the variance no digits.
        fsum(weight * ({{ outcome }} - least_outcome)) AS total,
        fsum(weight * ({{ outcome }} - least_outcome) * ({{ outcome }} - least_outcome)) AS squares
    FROM {{ rows }}, (SELECT min({{ outcome }}) AS least_outcome FROM {{ rows }})
    WHERE {{ outcome }} IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5
)
{% endmacro %}

{% macro weighted(pieces, reference, population, min_block, is_direct, is_bounded) %}
-- The cells that each comparison keeps, weighted by P(block) in the population and by
-- P(cell | reference, block). A comparison is of the value `versus` with the reference; where
-- `versus` is NULL, of all the values at once. Unless it `is_bounded`, each kept block counts in full.
WITH counted AS (
    SELECT
        grp, block, cell, arm, max(centre) AS centre, sum(piece.n) AS n,
        sum(tally) AS tally, sum(squared_weights) AS squared_weights, sum(total) / sum(piece.n) AS average,
        greatest(0, sum(piece.squares) - sum(total) ** 2 / sum(piece.n)) AS squares
    FROM {{ pieces }} AS piece
    GROUP BY grp, block, cell, arm
),
cells AS (
    SELECT
        * EXCLUDE (squares),
        -- A small cell may have no variance by chance, so each is shrunk to the pooled variance, with the weight
        -- of one row.
        (squares + sum(squares) OVER context / nullif(sum(n - 1) OVER context, 0)) / n AS variance,
        count(DISTINCT arm) OVER context AS arms,
        sum(n) OVER (PARTITION BY grp, arm) AS arm_n,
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
        {{ ("sum(n) OVER (PARTITION BY versus, %s)" if population == "overlap" else "in_%s_n") % part }} AS
            {{ part }}_n,
{% endfor %}
        min(arm_n) OVER (PARTITION BY grp, versus) AS smallest_group
    FROM compared
),
kept AS (
    SELECT *, {{ "max(n) FILTER (arm = %d) OVER in_cell" % reference if is_direct else "1e0" }} AS reference_n
    FROM sized
    WINDOW in_cell AS (PARTITION BY versus, cell)
    QUALIFY count(*) FILTER (tally >= {{ min_block }}) OVER in_cell = arms AND reference_n IS NOT NULL
),
within_blocks AS (
    SELECT
        *,
        sum(cell_n) OVER in_block AS kept_n,
        sum(n) OVER in_block AS block_arm_n,
        sum(reference_n) OVER in_block AS block_reference_n,
        reference_n / sum(reference_n) OVER in_block AS cell_share
    FROM kept
    WINDOW in_block AS (PARTITION BY versus, block, arm)
),
counting AS (
{% if is_bounded %}
{% set blocks %}
    (
        SELECT grp, versus, block, max(block_n) AS size, min(block_arm_n / block_n) AS rarest,
            max(smallest_group) AS smallest_group
        FROM within_blocks
        GROUP BY grp, versus, block
    )
{% endset %}
    SELECT within_blocks.*, inclusion
    FROM within_blocks
    JOIN ({{ included(blocks, ["grp", "versus"]) }}) AS blocks
        ON blocks.block = within_blocks.block AND blocks.versus IS NOT DISTINCT FROM within_blocks.versus
{% else %}
    SELECT *, 1e0 AS inclusion FROM within_blocks
{% endif %}
)
{% set population_n = "sum(inclusion * block_n * cell_share) OVER in_arm" %}
SELECT
    *,
    inclusion * block_n / {{ population_n }} AS block_share,
    sum(inclusion * cell_n) OVER in_arm / grp_n AS matched_share,
    sum(cell_share * average) OVER (PARTITION BY versus, block, arm) AS block_average,
    sum(inclusion * block_n * cell_share * average) OVER in_arm / {{ population_n }} AS overall
FROM counting
WINDOW in_arm AS (PARTITION BY grp, versus, arm)
ORDER BY versus, cell, arm
{% endmacro %}

{% macro levels(weighted) %}
-- In: weighted. Out: as aipw.levels.
SELECT
    grp, arm, max(centre + overall) AS average, max(matched_share) AS matched_share,
    1 / sum((block_share * cell_share / n) ** 2 * squared_weights) AS effective_n
FROM {{ weighted }}
WHERE versus IS NULL
GROUP BY grp, arm
{% endmacro %}

{% macro scores(pieces, weighted, reference, population, clustered) %}
-- Matching's scores, as inference/influence.sql describes. Its prediction for a row is the average of its
-- cell. In: pieces, weighted.
{% set share = "treated.block_share * treated.cell_share" %}
{% set compared = "piece.arm IN (treated.arm, base.arm)" %}
{% set is_counted = compared if population == "overlap" else in_population(population, reference, "piece.arm") %}
WITH units AS (
    SELECT
        piece.grp, treated.versus, piece.cluster, piece.centre, {{ share }} AS share,
        CAST({{ is_counted }} AS INTEGER) AS is_in_population,
        treated.block_share, treated.kept_n, treated.block_reference_n, treated.matched_share,
{% for side in ("treated", "base") %}
        CAST(piece.arm = {{ side }}.arm AS INTEGER) AS is_{{ side }}, {{ side }}.n AS {{ side }}_n,
        {{ side }}.average AS {{ side }}_average, {{ side }}.block_average AS {{ side }}_block_average,
{% endfor %}
        nullif(is_treated * treated.n + is_base * base.n, 0) AS own_n,
{% if clustered %}
        1 AS weight, piece.n AS size,
        piece.total - piece.n * (is_treated * treated.average + is_base * base.average) AS residual,
        1 AS spread,
        -- A cluster pulls its cell's average towards itself, which shrinks its residual. Bell and McCaffrey (2002)
        -- undo that.
        coalesce(own_n / nullif(own_n - piece.n, 0), 1) AS leverage_factor
{% else %}
        -- Only a cell's count, mean and variance are kept. Two half cells, at the mean ± one standard deviation,
        -- have the same three, and so stand in for its rows.
        piece.n / 2 AS weight, 1 AS size,
        half.side * sqrt(is_treated * treated.variance + is_base * base.variance) AS residual,
        -- The balancing weight is scaled by the cell's standard deviation, which brings the degrees of freedom
        -- close to Welch's. The floor is for a constant outcome.
        greatest(abs(residual), 1e-60) AS spread,
        1 AS leverage_factor
{% endif %}
    FROM {{ weighted }} AS treated
    JOIN {{ weighted }} AS base
        ON base.versus = treated.versus AND base.cell = treated.cell
        AND treated.arm = treated.versus AND base.arm = {{ reference }}
    JOIN {{ pieces }} AS piece ON piece.cell = treated.cell
    {{ "CROSS JOIN (VALUES (-1), (1)) AS half (side)" if not clustered }}
)
SELECT
    grp, versus, cluster, centre, weight, leverage_factor,
    is_in_population * size * block_share / kept_n AS tilt,
{% for side in ("treated", "base") %}
    -- The last term is for a direct effect, whose mix of cells is estimated from the reference's rows.
    tilt * {{ side }}_block_average + coalesce(is_{{ side }} * share * residual / {{ side }}_n, 0)
        + is_base * block_share * size / block_reference_n * ({{ side }}_average - {{ side }}_block_average)
        AS {{ side }}_score,
{% endfor %}
    CASE WHEN residual IS NOT NULL THEN coalesce(spread * share * size / own_n, 0) END AS balancing_weight,
    tilt * matched_share AS has_counterpart,
    tilt AS in_population
FROM units
{% endmacro %}

{% macro weights(rows, outcome, covariates, held, weighted, reference, clustered) %}
-- The weight that matching gives each row, with the rows that are alike taken together. Out: as balance.sided takes
-- them.
WITH alike AS (
    SELECT *, dense_rank() OVER (ORDER BY {{ block_of(covariates) }}) AS block
    FROM (
        SELECT
            grp, arm, {{ held | join(", ", "key") }}, {{ "cluster, " if clustered }}sum(weight) AS n,
            fsum(weight * ({{ outcome }} - least_outcome)) / sum(weight) AS outcome,
            fsum(weight * ({{ outcome }} - least_outcome) ** 2) / sum(weight) AS outcome_square
        FROM {{ rows }}, (SELECT min({{ outcome }}) AS least_outcome FROM {{ rows }})
        WHERE {{ outcome }} IS NOT NULL
        GROUP BY grp, arm, {{ held | join(", ", "key") }}{{ ", cluster" if clustered }}
    )
),
compared AS (
    SELECT alike.*, others.versus
    FROM alike
    JOIN (SELECT DISTINCT grp, arm AS versus FROM alike WHERE arm <> {{ reference }}) AS others
        ON others.grp = alike.grp AND alike.arm IN (others.versus, {{ reference }})
)
SELECT compared.*, compared.n AS weight, 1e0 AS rate,
    coalesce(kept.block_share / kept.n, 0) AS balancing_weight,
    coalesce(kept.inclusion, 0) AS inclusion
FROM compared
LEFT JOIN {{ weighted }} AS kept
    ON kept.versus = compared.versus AND kept.block = compared.block AND kept.arm = compared.arm
{% endmacro %}
