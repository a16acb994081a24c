{# Finds the columns that follow from the items, such as a basket's total. Among baskets with one total, a dear item
   leaves no room for another, so to adjust for it would make items avoid each other (Berkson's paradox).

   A column is scored by the sum of its items' slopes. Those are fitted to half of a sample, and judged on the rest. #}
{% from "strata/causes.sql" import code %}

{# Out: draw, item, for each item of each sampled basket. #}
{% macro held(lines, sample, shape) %}
SELECT DISTINCT draw, {{ code("item") }} AS item
FROM {{ lines }} AS lines
JOIN {{ sample }} AS sample USING ({{ "grp, " if shape.grouped }}{{ shape.keys | join(", ") }})
WHERE item IS NOT NULL
{% endmacro %}

{# Out: for each cause and sampled basket: its `class`; the `value` to predict, which is a quantity's range or
   whether a code has its commonest value; and the `residual` that the basket's size leaves of that. #}
{% macro targets(sample, causes) %}
WITH valued AS (
{% for cause in causes %}
    {{ "UNION ALL" if not loop.first }}
    SELECT {{ loop.index0 }} AS cause, draw, band, weight, (draw >> 32) % 2 = 0 AS fits,
        {{ code(cause.alias) }} AS class,
    {% if cause.is_quantity %}
        CAST(dense_rank() OVER (ORDER BY {{ cause.alias }} ASC NULLS FIRST) AS DOUBLE) AS value
    {% else %}
        CASE WHEN {{ code(cause.alias) }} = {{ cause.commonest }} THEN 1e0 ELSE 0e0 END AS value
    {% endif %}
    FROM {{ sample }}
{% endfor %}
),
means AS (SELECT cause, band, sum(weight * value) / sum(weight) AS mean FROM valued GROUP BY cause, band)
SELECT valued.*, value - mean AS residual FROM valued JOIN means USING (cause, band)
{% endmacro %}

{# Out: cause, item, slope; and the share of the residuals' variance that this item explains `alone`. #}
{% macro slopes(targets, held) %}
WITH totals AS (
    SELECT cause, CAST(sum(weight) AS DOUBLE) AS n, sum(weight * value) AS total,
        sum(weight * value * value) - pow(sum(weight * value), 2) / sum(weight) AS squares
    FROM {{ targets }}
    WHERE fits
    GROUP BY cause
),
sums AS (
    SELECT cause, item, CAST(sum(weight) AS DOUBLE) AS count, sum(weight * residual) AS residuals,
        sum(weight * value) AS held_total
    FROM {{ held }} AS held
    JOIN (SELECT * FROM {{ targets }} WHERE fits) AS targets USING (draw)
    GROUP BY cause, item
)
-- The 2 is a ridge, which keeps a rare item's slope small.
SELECT cause, item, residuals / (count * (1 - count / n) + 2) AS slope,
    pow(held_total - count * total / n, 2) / nullif(count * (1 - count / n) * squares, 0) AS alone
FROM sums
JOIN totals USING (cause)
{% endmacro %}

{# Out: for each cause, three shares of its variance: that which the size explains, that which the score explains of
   the rest, and that which the best single item explains. And the `room` that it leaves the score: the score's
   variance among baskets of one class and size, over what independent items would give it there (Hájek, 1964).
   A cause leaves all of that, and a column that follows from the items only what it does not explain. #}
{% macro explained(targets, held, slopes) %}
WITH judged AS MATERIALIZED (SELECT * FROM {{ targets }} WHERE NOT fits),
lines AS MATERIALIZED (
    SELECT judged.cause, draw, class, band, weight, held.item, coalesce(slope, 0) AS slope
    FROM {{ held }} AS held
    JOIN judged USING (draw)
    LEFT JOIN {{ slopes }} AS slopes ON slopes.cause = judged.cause AND slopes.item = held.item
),
cells AS MATERIALIZED (
    SELECT cause, class, band, CAST(sum(weight) AS DOUBLE) AS n, sum(weight * value) AS total,
        sum(weight * value * value) AS squares, sum(weight * residual * residual) AS residual_squares,
        sum(weight * residual * coalesce(score, 0)) AS products, sum(weight * coalesce(score, 0)) AS scores,
        sum(weight * coalesce(score * score, 0)) AS score_squares
    FROM judged
    LEFT JOIN (SELECT cause, draw, sum(slope) AS score FROM lines GROUP BY cause, draw) AS scores USING (cause, draw)
    GROUP BY cause, class, band
),
bands AS (
    SELECT cause, sum(n) AS n, sum(total) AS total, sum(squares) AS squares, sum(products) AS products,
        sum(residual_squares) AS residual_squares, sum(score_squares) - pow(sum(scores), 2) / sum(n) AS score_squares,
        sum(score_squares - scores * scores / n) AS within
    FROM cells
    GROUP BY cause, band
),
spreads AS (
    SELECT cause, class, band, slope, count * (1 - count / n) AS spread
    FROM (
        SELECT cause, class, band, max(slope) AS slope, sum(weight) AS count
        FROM lines
        GROUP BY cause, class, band, item
    ) AS counts
    JOIN cells USING (cause, class, band)
),
independent AS (
    SELECT cause, sum(spread * slope * slope) - pow(sum(spread * slope), 2) / nullif(sum(spread), 0) AS expected
    FROM spreads
    GROUP BY cause, class, band
),
sums AS (
    SELECT cause, 1 - sum(residual_squares) / nullif(sum(squares) - pow(sum(total), 2) / sum(n), 0) AS by_size,
        pow(greatest(sum(products), 0), 2) / nullif(sum(residual_squares) * sum(score_squares), 0) AS by_score,
        sum(within) AS within
    FROM bands
    GROUP BY cause
)
SELECT cause, coalesce(by_size, 0) AS by_size, coalesce(by_score, 0) AS by_score, coalesce(alone, 0) AS alone,
    coalesce(within / nullif(expected, 0), 1) AS room
FROM sums
LEFT JOIN (SELECT cause, sum(expected) AS expected FROM independent GROUP BY cause) AS expectations USING (cause)
LEFT JOIN (SELECT cause, max(alone) AS alone FROM {{ slopes }} GROUP BY cause) AS singles USING (cause)
{% endmacro %}

{# Out: the causes whose few values are thresholds on one of the `totals`. Each threshold splits at most one range. #}
{% macro thresholds(sample, totals, causes) %}
WITH ranges AS (
{% for total in totals %}
{% set which = loop.index0 %}
{% for cause in causes %}
    {{ "UNION ALL" if which or not loop.first }}
    SELECT {{ which }} AS total, {{ loop.index0 }} AS cause, {{ total.alias }} AS start,
        {{ code(cause.alias) }} AS class
    FROM {{ sample }}
    GROUP BY {{ total.alias }}, {{ cause.alias }}
{% endfor %}
{% endfor %}
)
SELECT DISTINCT cause
FROM ranges
GROUP BY total, cause
HAVING count(DISTINCT class) < count(DISTINCT start) / 3 AND count(*) < count(DISTINCT start) + count(DISTINCT class)
{% endmacro %}
