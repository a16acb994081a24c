{#
The total effect, as one plain SELECT.
In: `rows`, with columns treatment, outcome and weight, and those named in `context` and
`covariates`. Out: the context, treatment, naive, total, matched_share, effective_n.
A condition `population`, if given, picks the rows whose mix of blocks is wanted.
#}
{% macro adjusted(rows, context, covariates, min_block, population=none) %}
{% set counted = "sum(n) FILTER (%s)" % population if population else "sum(n)" %}
{% from "bias/macros.sql" import leading %}
{% set in_context = "PARTITION BY " ~ context | join(", ") if context else "" %}
{% set in_block = "PARTITION BY " ~ (context + covariates) | join(", ") if context + covariates else "" %}
WITH cells AS (
    SELECT
        {{ leading(context + covariates) }}treatment,
        CAST(sum(weight) AS DOUBLE) AS n,
        sum(weight * outcome) / sum(weight) AS average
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
            WHEN count(*) FILTER (n >= {{ min_block }}) OVER ({{ in_block }})
                = count(DISTINCT [treatment]) OVER ({{ in_context }})
            THEN {{ counted }} OVER ({{ in_block }})
        END AS kept_n
    FROM cells
)
-- Every treatment gets the same mix of blocks: that of all the kept rows.
SELECT
    {{ leading(context) }}treatment,
    sum(n * average) / sum(n) AS naive,
    sum(kept_n * average) / sum(kept_n) AS total,
    coalesce(sum(kept_n), 0) / max(all_n) AS matched_share,
    sum(kept_n) * sum(kept_n) / sum(kept_n * kept_n / n) AS effective_n
FROM blocks
GROUP BY {{ leading(context) }}treatment
{% endmacro %}
