-- In: baskets. Out: each group's strata, numbered in order, with their n.
{% set columns = ["grp"] + constants + (["size"] if sized else []) %}
SELECT CAST(row_number() OVER (ORDER BY {{ columns | join(" ASC NULLS LAST, ") }} ASC NULLS LAST) AS INTEGER) AS stratum,
    {{ columns | join(", ") }}, CAST(sum(weight) AS BIGINT) AS n
FROM {{ baskets }}
GROUP BY {{ columns | join(", ") }}
