{# HypDB's explanations: the covariates responsible for a bias, and the values behind it. #}
{% from "bias/macros.sql" import context_columns, context_text, contexts, contribution, matched %}

{% macro mixes(rows, covariates, outcomes) %}
-- The rows by context, treatment value and outcomes, for each value of each covariate.
-- In: numbered rows. An outcome with many values is told as above its mean (1) or not (0).
{% for covariate in covariates or [none] %}
SELECT
    grp,
    {{ loop.index }} AS covariate_number,
    CAST({{ matched(covariate, covariate.key) if covariate else "NULL" }} AS VARCHAR) AS value,
    arm,
    [
{% for outcome in outcomes %}
{% if outcome.cuts %}
        CAST({{ outcome.key }} > (
            SELECT sum(weight * {{ outcome.key }}) / sum(weight) FILTER ({{ outcome.key }} IS NOT NULL)
            FROM {{ rows }}
        ) AS DOUBLE),
{% else %}
        {{ outcome.key }},
{% endif %}
{% endfor %}
    ] AS outcomes,
    CAST(sum(weight) AS DOUBLE) AS n
FROM {{ rows }}
{{ "WHERE FALSE" if not covariate }}
GROUP BY 1, 2, 3, 4, 5
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endmacro %}

{% macro responsibility(groups, context, covariates, mixes) %}
-- Each covariate's share of the information that the covariates hold about the treatment.
-- In: groups, mixes.
WITH pairs AS (
    SELECT
        grp,
        covariate_number,
        sum(n) AS pair_n,
        sum(pair_n) OVER (PARTITION BY grp, covariate_number, arm) AS arm_n,
        sum(pair_n) OVER (PARTITION BY grp, covariate_number, value) AS value_n,
        sum(pair_n) OVER (PARTITION BY grp, covariate_number) AS all_n
    FROM {{ mixes }}
    GROUP BY grp, covariate_number, value, arm
),
information AS (
    SELECT
        grp,
        covariate_number,
        greatest(0, round(sum({{ contribution("pair_n", "arm_n", "value_n", "all_n") }}), 14)) AS nats
    FROM pairs
    GROUP BY ALL
)
SELECT
    {{ context_columns(context) }}
    CAST({{ covariates | literal }} AS VARCHAR[])[information.covariate_number] AS covariate,
    information.nats / nullif(sum(information.nats) OVER (PARTITION BY information.grp), 0)
        AS responsibility
FROM information
JOIN {{ contexts(groups) }} USING (grp)
ORDER BY information.grp, information.nats DESC, information.covariate_number
{% endmacro %}

{% macro triples(mixes) %}
-- Ranks each covariate's triples (treatment value, outcome value, covariate value) by Borda's rule:
-- the sum of their ranks by what the value says of the treatment, and by what it says of the outcome.
-- In: mixes.
WITH triples AS (
    SELECT grp, covariate_number, outcome_number, value, arm, outcome, sum(n) AS n
    FROM (
        SELECT *, unnest(outcomes) AS outcome, generate_subscripts(outcomes, 1) AS outcome_number
        FROM {{ mixes }}
    )
    WHERE outcome IS NOT NULL
    GROUP BY ALL
),
{% set within = "PARTITION BY grp, covariate_number, outcome_number" %}
margins AS (
    SELECT
        *,
        sum(n) OVER ({{ within }}) AS all_n,
        sum(n) OVER ({{ within }}, value) AS value_n,
        sum(n) OVER ({{ within }}, arm) AS arm_n,
        sum(n) OVER ({{ within }}, outcome) AS outcome_n,
        sum(n) OVER ({{ within }}, value, arm) AS value_arm_n,
        sum(n) OVER ({{ within }}, value, outcome) AS value_outcome_n
    FROM triples
),
contributions AS (
    SELECT
        *,
        {{ contribution("value_arm_n", "value_n", "arm_n", "all_n") }} AS to_treatment,
        {{ contribution("value_outcome_n", "value_n", "outcome_n", "all_n") }} AS to_outcome
    FROM margins
),
scored AS (
    SELECT
        *,
        rank() OVER ({{ within }} ORDER BY to_treatment DESC)
            + rank() OVER ({{ within }} ORDER BY to_outcome DESC) AS borda
    FROM contributions
)
SELECT
    *,
    row_number() OVER ({{ within }} ORDER BY borda, to_treatment + to_outcome DESC, value, arm, outcome)
        AS rank
FROM scored
{% endmacro %}

{% macro explanations(groups, context, covariates, outcomes, triples, split) %}
-- The ranked triples, with their values by name. In: groups, triples.
SELECT
    {{ context_columns(context) }}
    CAST({{ covariates | literal }} AS VARCHAR[])[triples.covariate_number] AS covariate,
    groups.treatment,
{% if true in split %}
    CASE
        WHEN NOT {{ split | literal }}[triples.outcome_number] THEN CAST(triples.outcome AS VARCHAR)
        WHEN triples.outcome = 1 THEN 'above average'
        ELSE 'average or below'
    END AS outcome,
{% else %}
    triples.outcome,
{% endif %}
    triples.value,
    triples.rank,
{% if outcomes | length > 1 %}
    {{ outcomes | literal }}[triples.outcome_number] AS outcome_name
{% endif %}
FROM {{ triples }} AS triples
JOIN {{ groups }} AS groups USING (grp, arm)
ORDER BY triples.grp, triples.outcome_number, triples.covariate_number, triples.rank
{% endmacro %}

{% macro examples(groups, context, triples, grp) %}
-- For the report's prose: in one context, and for the first outcome, the values that lean most
-- to one treatment value and also to one outcome. In: groups, triples.
WITH averaged AS (
    SELECT
        *,
        sum(n * outcome) OVER same_value / value_n AS value_average,
        (sum(n * outcome) OVER same_covariate - sum(n * outcome) OVER same_value)
            / (all_n - value_n) AS other_average
    FROM {{ triples }}
    WHERE outcome_number = 1 AND grp = {{ grp }}
    WINDOW
        same_covariate AS (PARTITION BY covariate_number),
        same_value AS (PARTITION BY covariate_number, value)
),
best_of_each_value AS (
    SELECT *
    FROM averaged
    WHERE to_treatment > 0 AND to_outcome > 0
    QUALIFY row_number() OVER (PARTITION BY covariate_number, value ORDER BY rank) = 1
)
SELECT
    {{ context_text(context) }} AS context,
    covariate_number,
    coalesce(value, 'NULL') AS value,
    arm,
    value_arm_n / arm_n AS share_of_arm,
    (value_n - value_arm_n) / (all_n - arm_n) AS share_of_others,
    value_average,
    other_average
FROM best_of_each_value
JOIN {{ groups }} AS groups USING (grp, arm)
QUALIFY row_number() OVER (PARTITION BY covariate_number ORDER BY rank) <= 10
ORDER BY covariate_number, rank
{% endmacro %}

{% macro main(triples, grp, outcome_number, arm, reference, direction) %}
-- For the report's prose: the covariate whose mix of values alone moves one comparison furthest
-- in the `direction` of its bias (Kitagawa, 1955). In: triples.
WITH by_value AS (
    SELECT
        covariate_number,
{% for name, number in (("treated", arm), ("base", reference)) %}
        sum(n / arm_n) FILTER (arm = {{ number }}) AS {{ name }}_share,
        sum(n * outcome) FILTER (arm = {{ number }}) / sum(n) FILTER (arm = {{ number }}) AS {{ name }},
{% endfor %}
    FROM {{ triples }}
    WHERE grp = {{ grp }} AND outcome_number = {{ outcome_number }}
    GROUP BY covariate_number, value
)
SELECT covariate_number
FROM by_value
GROUP BY covariate_number
ORDER BY
    round({{ direction }} * sum(
        (coalesce(treated_share, 0) - coalesce(base_share, 0)) * coalesce((treated + base) / 2, treated, base)
    ), 9) DESC,
    covariate_number
LIMIT 1
{% endmacro %}
