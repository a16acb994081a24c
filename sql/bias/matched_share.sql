{% from "bias/macros.sql" import matched %}
-- The share of rows that adjusting for some covariates would keep: when all treatment values are
-- matched together, and on average when each is matched with the reference alone.
-- In: numbered rows.
WITH cells AS (
    SELECT
        grp,
        arm,
        row(grp{% for each in covariates %}, {{ matched(each, each.key) }}{% endfor %}) AS block,
        sum(weight) AS n
    FROM {{ rows }}
    GROUP BY ALL
),
compared AS (
    SELECT
        *,
        count(*) FILTER (n >= {{ min_block }}) OVER (PARTITION BY block)
            = count(DISTINCT arm) OVER (PARTITION BY grp) AS holds_all,
        max(n) FILTER (arm = {{ reference }}) OVER (PARTITION BY block) AS reference_n,
        sum(n) FILTER (arm = {{ reference }}) OVER (PARTITION BY grp) AS reference_total
    FROM cells
),
pairs AS (
    SELECT
        coalesce(
            sum(n + reference_n) FILTER (n >= {{ min_block }} AND reference_n >= {{ min_block }})
                / (sum(n) + any_value(reference_total)),
            0
        ) AS share
    FROM compared
    WHERE arm <> {{ reference }}
    GROUP BY grp, arm
)
SELECT
    (SELECT coalesce(sum(n) FILTER (holds_all), 0) / sum(n) FROM compared) AS together,
    (SELECT coalesce(avg(share), 0) FROM pairs) AS pairwise
