{# Augmented inverse probability weighting (Robins, Rotnitzky and Zhao, 1994), with the balancing weights of
   Li, Morgan and Zaslavsky (2018). A row's score for the average outcome under a treatment value a is

       tilt * prediction(a) + [the row has a] * balancing_weight * (outcome - prediction(a))

   where balancing_weight = h / propensity(a), and the population's tilting function h is 1 for all the rows,
   1 - propensity(reference) for the treated, and the product of the two propensities for overlap. The `tilt` is
   not h itself but a term whose mean is h, such as "the row is treated". That allows for the propensity being
   an estimate. The average is right if either the propensity model or the outcome model is, with two
   limits: for overlap, a wrong propensity model changes the population; and a weight that is capped leans on the
   outcome model. #}
{% from "bias/macros.sql" import leading %}

{# In: the rows of bias/models/scoring.scored. Out: each row's scores, as influence.sql describes, for the comparison
   of each value `versus` with the reference. Those named common_ are over one population for all the values.
   No weight exceeds `heaviest` times its group's usual one. A row has a counterpart if the other group's
   propensity is at least `rarest` times its share. #}
{% macro scores(scored, population, carried, rarest, heaviest, is_one_pair) %}
{% set kept = "grp, arm, weight, " ~ leading(carried) ~ "centre" %}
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
        coalesce(outcome - predictions[nullif(own, 0)], 0) AS residual
    FROM odds
),
weighted AS (
    SELECT
        *,
{% if population == "overlap" %}
        -- For several values, h is the harmonic mean of their propensities (Li and Li, 2019).
        coalesce(1 / own_propensity / list_sum(list_transform(odds, lambda other: all_odds / other)), 0)
{% else %}
        CASE WHEN own = 0 THEN 0 ELSE least(
            {{ "(1 - base_propensity)" if population == "treated" else 1 }} / own_propensity,
            {{ heaviest }} / shares[nullif(own, 0)]
        ) END
{% endif %}
        AS common_weight,
        CAST(len(list_filter(
            odds, lambda other, place: place <> own AND other / all_odds < {{ rarest | literal }} * shares[place]
        )) = 0 AS INTEGER) AS has_every_counterpart
    FROM residuals
),
each_value AS (
    SELECT
        {{ kept }}, leverage_factor, residual, all_odds, base_propensity, common_weight, has_every_counterpart,
{% if population == "overlap" %}
        common_weight * common_weight AS common_tilt,
        CAST(own > 0 AS INTEGER) AS common_in_population,
{% else %}
        {{ "CAST(own <> 1 AS INTEGER)" if population == "treated" else 1 }} AS common_tilt,
        common_tilt AS common_in_population,
{% endif %}
        CAST(own = 1 AS INTEGER) AS is_base,
        shares[1] AS base_share,
        predictions[1] AS base_prediction,
{% set lists = {"versus": "arms", "treated_odds": "odds", "treated_share": "shares",
    "treated_prediction": "predictions"} %}
{% for name, values in lists.items() %}
        {{ values ~ "[2]" if is_one_pair else "unnest(%s[2:])" % values }} AS {{ name }},
{% endfor %}
    FROM weighted
),
paired AS (
    SELECT
        *,
        CAST(arm = versus AS INTEGER) AS is_treated,
        treated_odds / all_odds AS treated_propensity,
{% if population == "overlap" %}
        -- The overlap weight is the propensity of the other group, and its square has the mean h.
        (is_treated * base_propensity + is_base * treated_propensity)
            / (base_propensity + treated_propensity) AS balancing_weight,
        balancing_weight * balancing_weight AS tilt,
        is_treated + is_base AS in_population,
        balancing_weight >= {{ rarest | literal }} * (is_treated * base_share + is_base * treated_share)
            / (base_share + treated_share) AS is_comparable
{% else %}
        (is_treated + is_base) * common_weight AS balancing_weight,
        common_tilt AS tilt,
        common_in_population AS in_population,
        (is_treated = 1 OR treated_propensity >= {{ rarest | literal }} * treated_share)
            AND (is_base = 1 OR base_propensity >= {{ rarest | literal }} * base_share) AS is_comparable
{% endif %}
    FROM each_value
)
SELECT
    {{ kept }}, versus, leverage_factor, tilt, balancing_weight, common_tilt,
    in_population, in_population * CAST(is_comparable AS INTEGER) AS has_counterpart,
    common_in_population, common_in_population * has_every_counterpart AS common_has_counterpart,
{% for side in ("treated", "base") %}
    tilt * {{ side }}_prediction + is_{{ side }} * balancing_weight * residual AS {{ side }}_score,
    common_tilt * {{ side }}_prediction + is_{{ side }} * common_weight * residual AS common_{{ side }}_score,
    is_{{ side }} * common_weight AS {{ side }}_weight,
    is_{{ side }} * common_weight * common_weight AS {{ side }}_square,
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
