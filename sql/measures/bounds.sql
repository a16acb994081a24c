{% macro bounds(expressions, supports, length, n) %}
-- In: supports, a length and a number of baskets. Out: each measure's bounds at each support.
-- A measure of any itemset is taken at the three extremes of the items' own supports.
WITH given AS (
    SELECT unnest({{ supports | literal }}) AS tp, {{ length }} AS m, {{ n }} AS n
),

extremes AS (
    -- The items are never seen apart.
    SELECT *, tp AS rarest, tp AS commonest, tp AS covered, m * ln(tp) AS log_ep FROM given
    UNION ALL
    -- Every other basket lacks exactly one of them, which makes ep greatest (Theorem 1).
    SELECT *, (m - 1 + tp) / m, (m - 1 + tp) / m, 1, m * ln((m - 1 + tp) / m) FROM given
    UNION ALL
    -- One of them is in every basket.
    SELECT *, tp, 1, 1, (m - 1) * ln(tp) FROM given
),

itemsets AS (
    SELECT
        tp,
        tp * n AS count,
        n,
        log_ep,
        exp(log_ep) AS chance,
        1 AS scale,
        rarest * n AS least_count,
        commonest * n AS greatest_count,
        covered * n AS any_count
    FROM extremes
)

{% for name, expression in expressions.items() %}
SELECT '{{ name }}' AS measure, tp AS support, min(score) AS lower_bound, max(score) AS upper_bound
FROM (SELECT tp, {{ expression }} AS score FROM itemsets)
GROUP BY tp
UNION ALL
{% endfor %}
SELECT measure, tp, lower_bound, upper_bound
FROM given, (
    VALUES
        ('confidence', tp, 1),
        ('phi', -(1 - tp) / (1 + tp), 1),
        ('relative_risk', tp, CAST('Infinity' AS DOUBLE)),
        ('odds_ratio', 0, CAST('Infinity' AS DOUBLE)),
        ('conviction', tp, CAST('Infinity' AS DOUBLE)),
        ('added_value', -pow(1 - sqrt(tp), 2), 1 - tp),
        ('kulczynski', 2 * tp / (1 + tp), 1),
        ('zhang', tp - 1, 1),
        ('certainty', 1 - 1 / tp, 1),
        ('chi_square', 0, n)
) AS of_two_sides (measure, lower_bound, upper_bound)
WHERE m = 2
{% endmacro %}
