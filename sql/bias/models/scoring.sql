{# Applies the fitted models to every row. Python has fitted their coefficients to a sample. #}
{% from "bias/macros.sql" import leading, measure %}

{% macro measured(rows, everything, outcome, covariates, codes) %}
-- The rows that have the outcome, with each covariate as a number. A code with many values is replaced by its
-- group means, as in Mundlak (1978). In: numbered rows, and all of them as `everything`.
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
            {{ intercept | literal }}{% for each in coefficients %}{% if each %} + {{ each | literal }}
                * term_{{ loop.index }}{% endif %}{% endfor %},
{% endfor %}
        ]
{%- else %}
list_transform({{ name }}_models,
    lambda b: b[1]{% for _ in model.terms %} + b[{{ loop.index + 1 }}] * term_{{ loop.index }}{% endfor %})
{%- endif %}
{% endmacro %}

{% macro _models(models) %}
[{% for intercept, coefficients in models %}{{ ([intercept] + coefficients) | literal }}, {% endfor %}]
{%- endmacro %}

{% macro scored(measured, model, outcome, carried, has_means) %}
-- Each row with lists that follow `arms`, the reference first: aipw.sql's floors;
-- each value's propensity, as the log of the odds against the reference; and its predicted outcome, less `centre`.
-- For a trend, the one "log odds" is the predicted exposure.
{% if has_means %}
-- Materialised, or DuckDB 2 can take minutes to push filters through the terms into the joins of the means.
{% endif %}
WITH clipped AS {{ "MATERIALIZED " if has_means }}(
    SELECT
        grp, arm, weight, {{ leading(carried) }}{{ outcome }} - ({{ model.centre | literal }}) AS outcome,
{% for column, scale in model.scales.items() %}
        CASE WHEN {{ column }} IS NULL THEN {{ scale.centre | literal }}
            ELSE least(greatest({{ column }}, {{ scale.low | literal }}), {{ scale.high | literal }}) END AS
            {{ column }},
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
        {% for factor in term %}
            {{ _factor(factor, model.scales[factor.column]) }}{{ " * " if not loop.last }}
        {% endfor %}
        AS term_{{ loop.index }},
{% endfor %}
    FROM clipped
)
SELECT
    grp, arm, weight, {{ leading(carried) }}outcome,
    {{ model.centre | literal }} AS centre,
{% for name in ("arms", "floors", "leverage_factor") %}
    {{ model.fits[0][name] | literal if model.is_small else name }} AS {{ name }},
{% endfor %}
    {{ _linear(model, "log_odds") }} AS log_odds,
    {{ _linear(model, "predictions") }} AS predictions
FROM terms
{% if model.is_small %}
WHERE grp = {{ model.fits[0].grp }}
{% else %}
JOIN (
    VALUES
{% for fit in model.fits %}
    ({{ fit.grp }}, {{ fit.arms | literal }}, {{ fit.floors | literal }}, {{ fit.leverage_factor | literal }},
        {{ _models(fit.log_odds) }}, {{ _models(fit.predictions) }}){{ "," if not loop.last }}
{% endfor %}
) AS models (grp, arms, floors, leverage_factor, log_odds_models, predictions_models) USING (grp)
{% endif %}
{% endmacro %}
