-- In: rules or pairs with their counts, and the number of hypotheses of each group and length.
-- Out: the rows that Fisher's test finds significant after correction, with corrected_p.
-- A table that the search did not reach counts as having p = 1.
{# A p-value that equals alpha must not be lost to the rounding of lgamma. #}
{% set limit = "(%s * (1 + 1e-10))" % alpha | literal %}
WITH tested AS MATERIALIZED (
    SELECT *, {{ sets.length("lhs") ~ " + " ~ sets.length("rhs") if sets else 2 }} AS length, {{ log_p }} AS log_p
    FROM {{ counts }}
),

hopeful AS (
    SELECT tested.*, family.tables, family.share_of_alpha
    FROM tested
    JOIN {{ hypotheses }} AS family ON family.grp = tested.grp AND family.length = tested.length
    WHERE exp(log_p) <= {{ limit }}
),

ranked AS (
    SELECT
        *,
{% if correction in ("holm", "bh") %}
        -- A rule and its mirror image are one test, and take one place.
        dense_rank() OVER (
            PARTITION BY grp, length ORDER BY log_p, least(lhs, rhs), greatest(lhs, rhs)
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
            max(bonferroni_p * (tables - place + 1) / tables) OVER (PARTITION BY grp, length ORDER BY log_p)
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
    length, log_p, tables, share_of_alpha, bonferroni_p{{ ", place" if correction in ("holm", "bh") }}
)
FROM corrected
WHERE corrected_p <= {{ limit }}
