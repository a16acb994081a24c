{# How the groups differ in the covariates, before and after adjusting. #}
{% from "bias/macros.sql" import block_of, context_columns, contexts, measure %}

{% macro cells(rows, covariates) %}
-- One test a context, of the treatment against the covariates taken jointly.
-- In: numbered rows. Out: test, stratum, x, y, n.
SELECT grp AS test, 0 AS stratum, arm AS x, dense_rank() OVER (ORDER BY block) AS y, n
FROM (
    SELECT grp, arm, {{ block_of(covariates) }} AS block, CAST(sum(weight) AS DOUBLE) AS n
    FROM {{ rows }}
    GROUP BY ALL
)
{% endmacro %}

{% macro of_sample(scores) %}
SELECT *, outcome * outcome AS outcome_square FROM {{ scores }}
{% endmacro %}

{% macro sided(weights, covariates, reference, clustered) %}
-- In: grp, versus, arm, the covariates and any cluster; weight, balancing_weight and inclusion; the `rate` at which the
-- rows were sampled; and the means of their outcome and of its square. Out: as `standardised` takes them.
SELECT
    grp, versus, weight, balancing_weight, {{ covariates | join(", ", "key") }},
    inclusion, rate, outcome, outcome_square, {{ "cluster," if clustered }}
    CAST(arm = versus AS INTEGER) AS side, 1 AS unadjusted_weight
FROM {{ weights }}
WHERE arm IN (versus, {{ reference }})
{% endmacro %}

{% macro unadjusted(weights) %}
SELECT * REPLACE (0e0 AS balancing_weight) FROM {{ weights }}
{% endmacro %}

{% macro standardised(weights, covariates) %}
-- Each covariate's difference in means, over the root of the two groups' average variance before
-- adjusting (Rosenbaum and Rubin, 1985). Of several values or comparisons, the largest is given.
-- In: grp, versus, side (1, or 0 for the reference), the covariates, weight; and the factor by
-- which the row counts on that side before (`unadjusted_weight`) and after (`balancing_weight`).
-- Out: grp, covariate_number, before, after.
WITH sums AS (
{% for each in covariates %}
    SELECT
        grp, versus, {{ loop.index }} AS covariate_number, level,
{% for side in (0, 1) %}
{% set on_side = "side" if side else "(1 - side)" %}
        sum({{ on_side }} * weight * unadjusted_weight) AS n_{{ side }},
        sum({{ on_side }} * weight * unadjusted_weight * x) AS before_{{ side }},
        sum({{ on_side }} * weight * unadjusted_weight * x * x) AS squares_{{ side }},
        sum({{ on_side }} * weight * balancing_weight) AS weight_after_{{ side }},
        sum({{ on_side }} * weight * balancing_weight * x) AS after_{{ side }},
{% endfor %}
    FROM (
        SELECT
            grp, versus, side, weight, unadjusted_weight, balancing_weight,
{% if each.is_quantity %}
            '' AS level, {{ measure(each, each.key) }} AS x
{% else %}
            CAST({{ each.key }} AS VARCHAR) AS level, 1e0 AS x
{% endif %}
        FROM {{ weights }}
    )
    WHERE x IS NOT NULL
    GROUP BY grp, versus, level
    {{ "UNION ALL" if not loop.last }}
{% endfor %}
),
means AS (
    SELECT
        grp, versus, covariate_number, level,
{% for side in (0, 1) %}
        before_{{ side }} / nullif(sum(n_{{ side }}) OVER compared, 0) AS mean_{{ side }},
        squares_{{ side }} / nullif(sum(n_{{ side }}) OVER compared, 0) AS square_{{ side }},
        after_{{ side }} / nullif(sum(weight_after_{{ side }}) OVER compared, 0) AS weighted_{{ side }},
{% endfor %}
    FROM sums
    WINDOW compared AS (PARTITION BY grp, versus, covariate_number)
),
differences AS (
    SELECT
        *,
        (square_0 - mean_0 * mean_0 + square_1 - mean_1 * mean_1) / 2 AS variance,
{% for name, mean in (("before", "mean"), ("after", "weighted")) %}
        -- Where neither side varies, a difference has no scale.
        CASE
            WHEN variance > 1e-14 * (square_0 + square_1) THEN round(({{ mean }}_1 - {{ mean }}_0) / sqrt(variance), 8)
            WHEN abs(mean_1 - mean_0) <= 1e-7 * abs(mean_0) AND {{ mean }}_1 + {{ mean }}_0 IS NOT NULL THEN 0e0
        END AS "{{ name }}",
{% endfor %}
    FROM means
)
SELECT
    grp,
    covariate_number,
{% for name in ("before", "after") %}
    max_by("{{ name }}", row(coalesce(abs("{{ name }}"), -1), coalesce(level, ''), versus)) + 0e0 AS "{{ name }}",
{% endfor %}
FROM differences
GROUP BY grp, covariate_number
{% endmacro %}

{% macro balance(groups, context, p, balanced) %}
-- The balance test of each context. In: groups, and the tests' results in the order of grp.
SELECT
    {{ context_columns(context) }}
    CAST({{ p | literal }} AS DOUBLE[])[groups.grp + 1] AS p,
    CAST({{ balanced | literal }} AS BOOLEAN[])[groups.grp + 1] AS balanced
FROM {{ contexts(groups) }}
ORDER BY groups.grp
{% endmacro %}

{% macro covariate_balance(groups, context, covariates, standardised) %}
-- Every covariate in every context, by name. In: groups, and standardised if there is any.
SELECT
    {{ context_columns(context) }}
    CAST({{ covariates | literal }} AS VARCHAR[])[numbers.covariate_number] AS covariate,
{% for name in ("before", "after") %}
    {{ 'found."%s"' % name if standardised else "CAST(NULL AS DOUBLE)" }} AS "{{ name }}",
{% endfor %}
FROM {{ contexts(groups) }}
CROSS JOIN range(1, {{ covariates | length + 1 }}) AS numbers(covariate_number)
{% if standardised %}
LEFT JOIN {{ standardised }} AS found
    ON found.grp = groups.grp AND found.covariate_number = numbers.covariate_number
{% endif %}
ORDER BY groups.grp, numbers.covariate_number
{% endmacro %}

{% macro largest(standardised) %}
-- For the report's prose: each covariate's largest differences.
SELECT covariate_number, max(abs("before")) AS was, max(abs("after")) AS remains
FROM {{ standardised }}
GROUP BY covariate_number
ORDER BY was DESC, covariate_number
{% endmacro %}
