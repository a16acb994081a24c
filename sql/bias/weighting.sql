{#
The doubly robust estimate: augmented inverse probability weighting (Robins, Rotnitzky and Zhao,
1994), with the balancing weights of Li, Morgan and Zaslavsky (2018). Python fits the coefficients;
these steps score every row with them.
#}
{% from "bias/macros.sql" import leading, measure %}

{% macro measured(rows, everything, outcome, covariates, codes) %}
-- The rows that have the outcome, with each covariate as a number. A code with many values is
-- stood for by the averages of the rows that share it, as in Mundlak (1978).
-- In: numbered rows, and all of them as `everything`.
SELECT
    numbered.*,
{% for each in covariates %}
    {{ measure(each, "numbered." ~ each.key) }} AS x_{{ each.key }},
{% endfor %}
{% for code, means in codes %}
{% for mean in means %}
    by_{{ code.key }}.{{ mean.key }},
{% endfor %}
{% endfor %}
FROM {{ rows }} AS numbered
{% for code, means in codes %}
JOIN (
    SELECT
        grp,
        {{ code.key }},
{% for mean in means %}
{% set value = measure(mean.of, mean.of.key) if mean.of is not string else mean.of %}
{% set value = value if mean.level is none else "CAST(%s = %d AS INTEGER)" % (value, mean.level) %}
{% set average = "sum(weight * %s) / sum(weight) FILTER (%s IS NOT NULL)" % (value, value) %}
        {{ "ln(%s + 1e-4)" % average if mean.is_logged else average }} AS {{ mean.key }},
{% endfor %}
    FROM {{ everything }}
    WHERE {{ outcome }} IS NOT NULL
    GROUP BY grp, {{ code.key }}
) AS by_{{ code.key }}
    ON by_{{ code.key }}.grp = numbered.grp
    AND by_{{ code.key }}.{{ code.key }} IS NOT DISTINCT FROM numbered.{{ code.key }}
{% endfor %}
WHERE numbered.{{ outcome }} IS NOT NULL
{% endmacro %}

{% macro _factor(factor, scale) %}
{% set x, at, spread = factor.column, factor.at | literal, scale.spread | literal %}
{{ {
    "line": "((%s - (%s)) / %s)" % (x, scale.centre | literal, spread),
    "above": "(greatest(%s - (%s), 0) / %s)" % (x, at, spread),
    "below": "(greatest(%s - %s, 0) / %s)" % (at, x, spread),
    "step": "CAST(%s > %s AS INTEGER)" % (x, at),
    "is": "CAST(%s = %s AS INTEGER)" % (x, at),
    "missing": "%s_missing" % x,
}[factor.shape] }}
{%- endmacro %}

{# One linear model for each treatment value. A few are written out, which is far faster. #}
{% macro _linear(model, name) %}
{% if model.is_small %}
[
{% for intercept, coefficients in model.fits[0][name] %}
            {{ intercept | literal }}{% for each in coefficients %}{% if each %} + {{ each | literal }} * term_{{ loop.index }}{% endif %}{% endfor %},
{% endfor %}
        ]
{%- else %}
list_transform({{ name }}_models, lambda b: b[1]{% for _ in model.terms %} + b[{{ loop.index + 1 }}] * term_{{ loop.index }}{% endfor %})
{%- endif %}
{% endmacro %}

{% macro _models(models) %}
[{% for intercept, coefficients in models %}{{ ([intercept] + coefficients) | literal }}, {% endfor %}]
{%- endmacro %}

{% macro scored(measured, model, outcome, carried) %}
-- Each row with, for each of `arms` (the reference first): its share of the context's rows, the
-- treatment model's score, and the outcome that the other model predicts, less `centre`.
WITH clipped AS (
    SELECT
        grp, arm, weight, {{ leading(carried) }}{{ outcome }} - ({{ model.centre | literal }}) AS outcome,
{% for column, scale in model.scales.items() %}
        CASE WHEN {{ column }} IS NULL THEN {{ scale.centre | literal }} ELSE least(greatest({{ column }}, {{ scale.low | literal }}), {{ scale.high | literal }}) END AS {{ column }},
{% if scale.has_missing %}
        CAST({{ column }} IS NULL AS INTEGER) AS {{ column }}_missing,
{% endif %}
{% endfor %}
    FROM {{ measured }}
),
terms AS (
    SELECT
        grp, arm, weight, {{ leading(carried) }}outcome,
{% for term in model.terms %}
        {% for factor in term %}{{ _factor(factor, model.scales[factor.column]) }}{{ " * " if not loop.last }}{% endfor %} AS term_{{ loop.index }},
{% endfor %}
    FROM clipped
)
SELECT
    grp, arm, weight, {{ leading(carried) }}outcome,
    {{ model.centre | literal }} AS centre,
{% for name in ("arms", "shares", "inflation") %}
    {{ model.fits[0][name] | literal if model.is_small else name }} AS {{ name }},
{% endfor %}
    {{ _linear(model, "scores") }} AS scores,
    {{ _linear(model, "predictions") }} AS predictions
FROM terms
{% if model.is_small %}
WHERE grp = {{ model.fits[0].grp }}
{% else %}
JOIN (
    VALUES
{% for fit in model.fits %}
    ({{ fit.grp }}, {{ fit.arms | literal }}, {{ fit.shares | literal }}, {{ fit.inflation | literal }}, {{ _models(fit.scores) }}, {{ _models(fit.predictions) }}){{ "," if not loop.last }}
{% endfor %}
) AS models (grp, arms, shares, inflation, scores_models, predictions_models) USING (grp)
{% endif %}
{% endmacro %}

{% macro contributions(scored, population, carried, rarest, heaviest, is_one_pair) %}
-- What each row adds to the comparison of each value `versus` with the reference, as
-- intervals.sums takes it, and to the averages over a population common to all the values.
{% set kept = "grp, arm, weight, " ~ leading(carried) ~ "centre" %}
WITH odds AS (
    SELECT
        *,
        coalesce(list_position(arms, arm), 0) AS own,
        list_transform(scores, lambda score: exp(least(greatest(score, -30), 30))) AS odds
    FROM {{ scored }}
),
totalled AS (
    SELECT
        *,
        list_sum(odds) AS all_odds,
        odds[1] AS base_odds,
        odds[nullif(own, 0)] AS own_odds,
        coalesce(outcome - predictions[nullif(own, 0)], 0) AS residual
    FROM odds
),
-- A row's weight is the population's density over its own group's.
weighted AS (
    SELECT
        *,
{% if population == "overlap" %}
        coalesce(1 / own_odds / list_sum(list_transform(odds, lambda other: 1 / other)), 0) AS common_weight,
{% else %}
        CASE WHEN own = 0 THEN 0 ELSE
            least((all_odds{{ " - base_odds" if population == "treated" }}) / own_odds, {{ heaviest }} / shares[nullif(own, 0)])
        END AS common_weight,
{% endif %}
        CAST(len(list_filter(
            odds, lambda other, place: place <> own AND other < {{ rarest | literal }} * shares[place] * all_odds
        )) = 0 AS INTEGER) AS matches_all
    FROM totalled
),
-- A row's mass is its part in the population, allowing that the propensity is itself an estimate.
each_value AS (
    SELECT
        {{ kept }}, residual, all_odds, base_odds, common_weight, matches_all,
{% if population == "overlap" %}
        common_weight * common_weight AS common_mass,
        CAST(own > 0 AS INTEGER) AS common_among,
{% else %}
        {{ "CAST(own <> 1 AS INTEGER)" if population == "treated" else 1 }} AS common_mass,
        common_mass AS common_among,
{% endif %}
        CAST(own = 1 AS INTEGER) AS is_base,
        shares[1] AS base_share,
        predictions[1] AS base_prediction,
{% for name, values in (("versus", "arms"), ("treated_odds", "odds"), ("treated_share", "shares"), ("treated_prediction", "predictions")) %}
        {{ values ~ "[2]" if is_one_pair else "unnest(%s[2:])" % values }} AS {{ name }},
{% endfor %}
        inflation
    FROM weighted
),
paired AS (
    SELECT
        *,
        CAST(arm = versus AS INTEGER) AS is_treated,
{% if population == "overlap" %}
        (is_treated * base_odds + is_base * treated_odds) / (base_odds + treated_odds) AS pull,
        pull * pull AS mass,
        is_treated + is_base AS among,
        pull >= {{ rarest | literal }} * (is_treated * base_share + is_base * treated_share) / (base_share + treated_share) AS matches
{% else %}
        (is_treated + is_base) * common_weight AS pull,
        common_mass AS mass,
        common_among AS among,
        (is_treated = 1 OR treated_odds >= {{ rarest | literal }} * treated_share * all_odds)
            AND (is_base = 1 OR base_odds >= {{ rarest | literal }} * base_share * all_odds) AS matches
{% endif %}
    FROM each_value
)
SELECT
    {{ kept }}, versus, inflation,
    mass, pull, among, among * CAST(matches AS INTEGER) AS matched,
    common_mass, common_among, common_among * matches_all AS common_matched,
{% for side in ("treated", "base") %}
    mass * {{ side }}_prediction + is_{{ side }} * pull * residual AS {{ side }},
    common_mass * {{ side }}_prediction + is_{{ side }} * common_weight * residual AS common_{{ side }},
    is_{{ side }} * common_weight AS {{ side }}_weight,
    is_{{ side }} * common_weight * common_weight AS {{ side }}_square,
{% endfor %}
FROM paired
{% endmacro %}

{% macro levels(sums, reference) %}
-- Each treatment value's average over the common population. None if it is next to empty.
-- In: intervals.sums of the contributions. Out: grp, arm, average, matched_share, effective_n.
{% for side, arm in (("treated", "versus"), ("base", reference)) %}
SELECT
    grp,
    {{ arm }} AS arm,
    CASE WHEN max(common_matched / common_among) > 0.005 THEN max(centre + common_{{ side }} / common_mass) END AS average,
    max(common_matched / common_among) AS matched_share,
    max({{ side }}_weight * {{ side }}_weight / {{ side }}_square) AS effective_n
FROM {{ sums }}
GROUP BY grp{{ ", versus" if loop.first }}
{{ "UNION ALL" if loop.first }}
{% endfor %}
{% endmacro %}
