{% from "bias/macros.sql" import context_text %}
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
