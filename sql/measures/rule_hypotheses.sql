-- In: the rules found, and every item (grp, on_lhs, on_rhs).
-- Out: for each group and length, how many 2x2 tables the items could form, and their share of
-- alpha. A rule and its mirror image are one table.
{% macro choose(pool, taken) %}
CASE
    WHEN {{ taken }} > {{ pool }} THEN 0
    WHEN {{ taken }} = 0 THEN 1
    ELSE round(list_product(list_transform(
        range({{ taken }}), lambda corrsql_step: ({{ pool }} - corrsql_step) / (corrsql_step + 1)
    )))
END
{% endmacro %}
WITH pools AS (
    SELECT
        grp,
        count(*) FILTER (WHERE on_lhs AND NOT on_rhs) AS left_only,
        count(*) FILTER (WHERE on_rhs AND NOT on_lhs) AS right_only,
        count(*) FILTER (WHERE on_lhs AND on_rhs) AS either
    FROM {{ items }}
    GROUP BY grp
),

lengths AS (
    SELECT unnest(range(2, greatest(max(lhs_length + rhs_length), 2) + 1)) AS length
    FROM {{ rules }}
),

splits AS (
    SELECT length, on_left, length - on_left AS on_right
    FROM (SELECT length, unnest(range(1, length)) AS on_left FROM lengths)
),

-- `borrowed` of the left side's items could have stood on either side.
shapes AS (
    SELECT length, on_left, on_right, unnest(range(on_left + 1)) AS borrowed
    FROM splits
{% if max_rhs %}
    WHERE on_right <= {{ max_rhs }}
{% endif %}
)

SELECT
    grp,
    length,
    sum(
        {{ choose("either", "borrowed") }}
        * {{ choose("left_only", "on_left - borrowed") }}
        * (
            {{ choose("right_only + either - borrowed", "on_right") }}
            -- Those whose mirror image is also allowed count for half.
            - CASE
                WHEN borrowed = on_left {{ "AND on_left <= %s" % max_rhs if max_rhs }}
                THEN {{ choose("either - borrowed", "on_right") }} / 2
                ELSE 0
            END
        )
    ) AS tables,
    pow(2, 1 - length) AS share_of_alpha
FROM pools, shapes
GROUP BY grp, length
