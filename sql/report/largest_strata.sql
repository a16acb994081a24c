{# One rule's strata -> the largest, in the order of their values. #}
{% set stratum = columns | map("identifier") | join(", ") %}
SELECT *
FROM (FROM {{ table }} ORDER BY n DESC, {{ stratum }} LIMIT {{ limit }})
ORDER BY {{ stratum }}
