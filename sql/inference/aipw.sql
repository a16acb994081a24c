{# Augmented inverse probability weighting (Robins, Rotnitzky and Zhao, 1994). A row's score for the average outcome
   under a treatment value a is

       tilt * prediction(a) + [the row has a] * balancing_weight * (outcome - prediction(a))

   where `tilt` is how much the row counts in the population (population.sql), and balancing_weight is the tilt of rows
   like it over propensity(a). The average is right if either the propensity model or the outcome model is, with two
   limits: for overlap, a wrong propensity model changes the population; and for the others, a weight that is capped
   leans on the outcome model. #}
{% from "bias/macros.sql" import leading %}
{% from "inference/population.sql" import inclusion %}

{# In: the rows of bias/models/scoring.scored. Out: each row's scores, as influence.sql describes, for the comparison
   of each value `versus` with the reference. Those named common_ are over one population for all the values. The
   `floors` are those of the propensities: the common one, and then each comparison's. #}
{% macro scores(scored, population, carried, is_one_pair, surveyed) %}
{% set kept = "grp, arm, weight, " ~ leading(carried) ~ "centre" %}
{# A row of a fixed population has a counterpart or has none. #}
{% set has_counterpart = "%s" if population == "overlap" else "sign(%s)" %}
{% set target = "(1 - base_propensity)" if population == "treated" else 1 %}
-- A value's propensity is its odds over the sum of all the odds.
WITH odds AS (
    SELECT
        *,
        coalesce(list_position(arms, arm), 0) AS own,
        list_transform(log_odds, lambda logit: exp(least(greatest(logit, -30), 30))) AS odds
    FROM {{ scored }}
),
residuals AS (
    SELECT
        *,
        list_sum(odds) AS all_odds,
        odds[nullif(own, 0)] / all_odds AS own_propensity,
        odds[1] / all_odds AS base_propensity,
        floors[1] AS common_floor,
        {{ has_counterpart % inclusion("list_min(odds) / all_odds / %s" % target, "floors[1]") }}
            AS common_inclusion,
        coalesce(outcome - predictions[nullif(own, 0)], 0) AS residual
    FROM odds
),
each_value AS (
    SELECT
        {{ kept }}, leverage_factor, residual, all_odds, base_propensity, common_floor, common_inclusion,
{% if population == "overlap" %}
        CAST(own > 0 AS INTEGER) AS common_in_population,
        common_in_population * common_inclusion AS common_tilt,
        coalesce(common_inclusion / own_propensity, 0) AS common_weight,
{% else %}
        {{ "CAST(own <> 1 AS INTEGER)" if population == "treated" else 1 }} AS common_in_population,
        common_in_population AS common_tilt,
        CASE WHEN own = 0 THEN 0 ELSE least({{ target }} / own_propensity, 1 / common_floor) END AS common_weight,
{% endif %}
        CAST(own = 1 AS INTEGER) AS is_base,
        predictions[1] AS base_prediction,
{% set lists = {"versus": "arms", "treated_odds": "odds", "pair_floor": "floors",
    "treated_prediction": "predictions"} %}
{% for name, values in lists.items() %}
        {{ values ~ "[2]" if is_one_pair else "unnest(%s[2:])" % values }} AS {{ name }},
{% endfor %}
    FROM residuals
),
paired AS (
    SELECT
        *,
        CAST(arm = versus AS INTEGER) AS is_treated,
        treated_odds / all_odds AS treated_propensity,
        least(treated_propensity, base_propensity) AS rarest,
{% if population == "overlap" %}
        -- A comparison is among the rows of its two values.
        is_treated + is_base AS in_population,
        {{ inclusion("rarest / (treated_propensity + base_propensity)", "pair_floor") }} AS inclusion,
        in_population * inclusion AS tilt,
        (is_treated / treated_propensity + is_base / base_propensity) * (treated_propensity + base_propensity)
            * inclusion AS balancing_weight
{% else %}
        common_in_population AS in_population,
        {{ has_counterpart % inclusion("rarest / %s" % target, "common_floor") }} AS inclusion,
        common_tilt AS tilt,
        (is_treated + is_base) * common_weight AS balancing_weight
{% endif %}
    FROM each_value
)
SELECT
    {{ kept }}, versus, leverage_factor, tilt, balancing_weight, common_tilt, inclusion,
    in_population, in_population * inclusion AS has_counterpart,
    common_in_population, common_in_population * common_inclusion AS common_has_counterpart,
{% for side in ("treated", "base") %}
    tilt * {{ side }}_prediction + is_{{ side }} * balancing_weight * residual AS {{ side }}_score,
    common_tilt * {{ side }}_prediction + is_{{ side }} * common_weight * residual AS common_{{ side }}_score,
    is_{{ side }} * common_weight AS {{ side }}_weight,
    is_{{ side }} * common_weight * common_weight{{ " * weight" if surveyed }} AS {{ side }}_square,
{% endfor %}
FROM paired
{% endmacro %}

{# The further sums that `levels` reads. #}
{% set summed = [
    "common_tilt", "common_in_population", "common_has_counterpart", "common_treated_score", "common_base_score",
    "treated_weight", "treated_square", "base_weight", "base_square",
] %}

{# In: influence.sums of those scores. Out: grp, arm; each value's `average` over the common population, or NULL
   if that is next to empty; matched_share; and Kish's effective_n. #}
{% macro levels(sums, reference) %}
{% for side, arm in (("treated", "versus"), ("base", reference)) %}
SELECT
    grp,
    {{ arm }} AS arm,
    CASE WHEN max(common_has_counterpart / common_in_population) > 0.005
        THEN max(centre + common_{{ side }}_score / common_tilt)
    END AS average,
    max(common_has_counterpart / common_in_population) AS matched_share,
    max({{ side }}_weight * {{ side }}_weight / {{ side }}_square) AS effective_n
FROM {{ sums }}
GROUP BY grp{{ ", versus" if loop.first }}
{{ "UNION ALL" if loop.first }}
{% endfor %}
{% endmacro %}
