{#
The total effect, as one plain SELECT.
In: `rows`, with columns treatment, outcome and weight, and those named in `context` and
`covariates`. Out: the context, treatment, naive, total, matched_share.
A condition `population`, if given, picks the rows whose mix of blocks is wanted. Unless the
population `is_bounded`, each block that is kept counts in full.
#}
{% macro adjusted(rows, context, covariates, min_block, is_bounded, surveyed, population=none) %}
{% set counted = "sum(n) FILTER (%s)" % population if population else "sum(n)" %}
{% from "bias/macros.sql" import leading, tally %}
{% from "inference/population.sql" import included %}
{% set in_context = "PARTITION BY " ~ context | join(", ") if context else "" %}
{% set in_block = "PARTITION BY " ~ (context + covariates) | join(", ") if context + covariates else "" %}
WITH cells AS (
    SELECT
        {{ leading(context + covariates) }}treatment,
        CAST(sum(weight) AS DOUBLE) AS n,
        sum({{ tally(surveyed) }}) AS tally,
        sum(weight * outcome) / sum(weight) AS average,
        sum(sum(weight)) OVER (PARTITION BY {{ leading(context) }}treatment) AS group_n
    FROM {{ rows }}
    WHERE outcome IS NOT NULL AND weight > 0
    GROUP BY {{ leading(context + covariates) }}treatment
),
-- A block is the rows alike in every covariate. It is kept if it holds enough of every treatment.
blocks AS (
    SELECT
        *,
        {{ counted }} OVER ({{ in_context }}) AS all_n,
        CASE
            WHEN count(*) FILTER (tally >= {{ min_block }}) OVER ({{ in_block }})
                = count(DISTINCT [treatment]) OVER ({{ in_context }})
            THEN {{ counted }} OVER ({{ in_block }})
        END AS kept_n,
        min(n) OVER ({{ in_block }}) AS rarest_n,
        min(group_n) OVER ({{ in_context }}) AS smallest_group
    FROM cells
),
{% if is_bounded %}
-- A block counts for less if some treatment is so rare in it that one row would carry the estimate.
sized AS (SELECT *, CASE WHEN kept_n > 0 THEN n ELSE 0 END AS size, rarest_n / kept_n AS rarest FROM blocks),
counting AS ({{ included("sized", context) | trim }})
{% else %}
counting AS (SELECT *, 1e0 AS inclusion FROM blocks)
{% endif %}
-- Every treatment gets the same mix of blocks: that of all the kept rows.
SELECT
    {{ leading(context) }}treatment,
    sum(n * average) / sum(n) AS naive,
    sum(inclusion * kept_n * average) / sum(inclusion * kept_n) AS total,
    coalesce(sum(inclusion * kept_n), 0) / max(all_n) AS matched_share
FROM counting
GROUP BY {{ leading(context) }}treatment
{% endmacro %}
