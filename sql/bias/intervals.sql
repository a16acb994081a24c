{% from "statistics/chi_square.sql" import chi_square_tail %}
-- Every difference from the reference, with its 95% interval and p. NULL where none can be had.
-- In: groups, differences.
WITH scaled AS (
    -- Wallace's transformation takes Student's t to a normal score z, and can be inverted:
    -- z² = stretch · ln(1 + t² / df).
    SELECT *, df * ((8 * df + 1) / (8 * df + 3)) ** 2 AS stretch
    FROM (SELECT * REPLACE (least(df, 1e7) AS df) FROM {{ differences }} WHERE df IS NOT NULL)
),
tested AS (
    SELECT
        outcome_number, kind, grp, arm,
        sqrt(variance * df * (exp(1.959963984540054e0 ** 2 / stretch) - 1)) AS margin,
        stretch * ln(1 + difference ** 2 / variance / df) AS z_squared
    FROM scaled
),
wanted AS (
    SELECT groups.grp, groups.arm, outcome_number, kind, kind_number
    FROM {{ groups }} AS groups,
        range(1, {{ has_direct | length + 1 }}) AS numbers(outcome_number),
        (VALUES (1, 'naive'), (2, 'total'), (3, 'direct')) AS kinds(kind_number, kind)
    WHERE arm <> {{ reference }}
)
SELECT
    wanted.*,
    difference,
    difference - margin AS low,
    difference + margin AS high,
    {{ chi_square_tail("z_squared", 1) }} AS p,
    CASE
        WHEN kind <> 'direct' OR {{ has_direct | literal }}[outcome_number]
        THEN least(1, coalesce(matched_share, 0))
    END AS matched_share
FROM wanted
LEFT JOIN {{ differences }} USING (outcome_number, kind, grp, arm)
LEFT JOIN tested USING (outcome_number, kind, grp, arm)
