-- In: rules or pairs with their counts, and the number of hypotheses of each group and length.
-- Out: the rows that Fisher's test finds significant after correction, with corrected_p.
-- A table that the search did not reach counts as having p = 1.
{# A p-value that equals alpha must not be lost to the rounding of lgamma. #}
{% set limit = "(%s * (1 + 1e-10))" % alpha | literal %}
{% set stepwise = correction == "holm" or correction == "bh" %}
WITH sized AS MATERIALIZED (SELECT *, {{ 2 if of_pairs else "lhs_length + rhs_length" }} AS length FROM {{ counts }}),

-- The highest p that could pass, even if every row were to.
families AS (
    SELECT grp, length, tables, share_of_alpha, {{ limit }} * least(1,
{% if correction == "holm" %}
        share_of_alpha / greatest(tables - found + 1, 1)
{% elif correction == "bh" %}
        share_of_alpha * found / tables
{% else %}
        {{ "share_of_alpha / tables" if correction == "bonferroni" else 1 }}
{% endif %}
    ) AS highest_p
    FROM {{ hypotheses }} AS hypotheses
    JOIN (SELECT grp, length, count(*) AS found FROM sized GROUP BY grp, length) AS sizes USING (grp, length)
),

counted AS MATERIALIZED (
    SELECT * FROM sized JOIN families USING (grp, length) WHERE exp({{ least_log_p }}) <= highest_p
),

-- The test is slow, and many rows have the same table, or its transpose.
tested AS MATERIALIZED (
    SELECT *, {{ log_p }} AS log_p
    FROM (
        SELECT DISTINCT count, least(lhs_count, rhs_count) AS lhs_count, greatest(lhs_count, rhs_count) AS rhs_count, n
        FROM counted
    )
),

hopeful AS (
    SELECT counted.*, log_p
    FROM counted
    JOIN tested ON tested.count = counted.count AND tested.n = counted.n
        AND tested.lhs_count = least(counted.lhs_count, counted.rhs_count)
        AND tested.rhs_count = greatest(counted.lhs_count, counted.rhs_count)
    WHERE exp(log_p) <= highest_p
),

ranked AS (
    SELECT
        *,
{% if stepwise %}
        -- A rule and its mirror image are one test, and take one place.
        dense_rank() OVER (
            PARTITION BY grp, length ORDER BY log_p ASC, least(lhs, rhs) ASC, greatest(lhs, rhs) ASC
        ) AS place,
{% endif %}
        exp(log_p + ln(tables / share_of_alpha)) AS bonferroni_p
    FROM hopeful
),

corrected AS (
    SELECT
        *,
        least(1,
{% if correction == "holm" %}
            max(bonferroni_p * (tables - place + 1) / tables) OVER (PARTITION BY grp, length ORDER BY log_p ASC)
{% elif correction == "bh" %}
            min(bonferroni_p / place) OVER (PARTITION BY grp, length ORDER BY log_p DESC)
{% elif correction == "bonferroni" %}
            bonferroni_p
{% else %}
            exp(log_p)
{% endif %}
        ) AS corrected_p
    FROM ranked
)

SELECT * EXCLUDE (
    length, log_p, tables, share_of_alpha, highest_p, bonferroni_p{{ ", place" if stepwise }}
)
FROM corrected
WHERE corrected_p <= {{ limit }}
