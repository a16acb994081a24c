{% from "bias/macros.sql" import context_columns, contexts, contribution %}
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
