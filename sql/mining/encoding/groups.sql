-- In: basket lines. Out: each group's number, its n, its least frequent count, and how many of
-- its rows have no basket id.
{% set identified = keys | join(" IS NOT NULL AND ") ~ " IS NOT NULL" %}
WITH
{% if weighted or keys | length > 1 %}
baskets AS (
    SELECT {% for column in by %}{{ column }}, {% endfor %}{{ identified }} AS identified,
        {{ "max(weight)" if weighted else 1 }} AS weight, count(*) AS lines
    FROM {{ lines }}
    GROUP BY {{ (by + keys) | join(", ") }}
),
sizes AS (
    SELECT {% for column in by %}{{ column }}, {% endfor %}
        CAST(coalesce(sum(weight) FILTER (WHERE identified), 0) AS BIGINT) AS n,
        CAST(coalesce(sum(lines) FILTER (WHERE NOT identified), 0) AS BIGINT) AS left_out
    FROM baskets
{% else %}
sizes AS (
    SELECT {% for column in by %}{{ column }}, {% endfor %}
        count(DISTINCT {{ keys[0] }}) AS n, count(*) - count({{ keys[0] }}) AS left_out
    FROM {{ lines }}
{% endif %}
{% if by %}
    GROUP BY {{ by | join(", ") }}
{% endif %}
),
-- The product may be off by a rounding error, so the division that defines support decides.
guessed AS (SELECT *, CAST(ceil({{ min_support }} * n) AS BIGINT) AS guess FROM sizes)
SELECT
{% if by %}
    CAST(row_number() OVER (ORDER BY {{ by | join(" ASC NULLS LAST, ") }} ASC NULLS LAST) - 1 AS INTEGER) AS grp,
    {{ by | join(", ") }},
{% else %}
    0 AS grp,
{% endif %}
    n,
    greatest({{ min_count }}, CASE
        WHEN CAST(guess - 1 AS DOUBLE) / n >= {{ min_support }} THEN guess - 1
        WHEN CAST(guess AS DOUBLE) / n >= {{ min_support }} THEN guess
        ELSE guess + 1
    END) AS min_count,
    left_out
FROM guessed
