{% from "bias/macros.sql" import matched %}
-- One test a context, of the treatment against the covariates taken jointly.
-- In: numbered rows. Out: test, stratum, x, y, n.
SELECT grp AS test, 0 AS stratum, arm AS x, dense_rank() OVER (ORDER BY block) AS y, n
FROM (
    SELECT
        grp,
        arm,
        row(grp{% for each in covariates %}, {{ matched(each, each.key) }}{% endfor %}) AS block,
        CAST(sum(weight) AS DOUBLE) AS n
    FROM {{ rows }}
    GROUP BY ALL
)
