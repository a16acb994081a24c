{% from "bias/macros.sql" import contribution %}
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
