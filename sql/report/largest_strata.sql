{# One rule's strata -> the largest of those that have a lift, in the order of their values. #}
{% set stratum = columns | map("identifier") | join(", ") %}
SELECT *
FROM (
    FROM {{ table }}
    WHERE lhs_count > 0 AND rhs_count > 0
    ORDER BY n DESC, {{ stratum }}

    LIMIT {{ limit }}
)
ORDER BY {{ stratum }}
