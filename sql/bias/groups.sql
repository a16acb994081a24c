{% from "bias/macros.sql" import leading %}
-- The groups of the user's query. grp numbers the context and arm the treatment value, from 0.
{% set keys = context | map(attribute="key") | list %}
SELECT
{% if keys %}
    dense_rank() OVER (ORDER BY {{ keys | join(", ") }}) - 1 AS grp,
{% else %}
    0 AS grp,
{% endif %}
    dense_rank() OVER (ORDER BY treatment) - 1 AS arm,
    {{ leading(keys) }}treatment,
    sum(weight) AS n
FROM {{ rows }}
GROUP BY {{ leading(keys) }}treatment
