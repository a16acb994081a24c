{% from "bias/macros.sql" import matched %}
-- The rows by context, treatment value and outcomes, for each value of each covariate.
-- In: numbered rows. An outcome with many values is told as above its mean (1) or not (0).
{% for covariate in covariates or [none] %}
SELECT
    grp,
    {{ loop.index }} AS covariate_number,
    CAST({{ matched(covariate, covariate.key) if covariate else "NULL" }} AS VARCHAR) AS value,
    arm,
    [
{% for outcome in outcomes %}
{% if outcome.cuts %}
        CAST({{ outcome.key }} > (
            SELECT sum(weight * {{ outcome.key }}) / sum(weight) FILTER ({{ outcome.key }} IS NOT NULL)
            FROM {{ stored }}
        ) AS DOUBLE),
{% else %}
        {{ outcome.key }},
{% endif %}
{% endfor %}
    ] AS outcomes,
    CAST(sum(weight) AS DOUBLE) AS n
FROM {{ rows }}
{{ "WHERE FALSE" if not covariate }}
GROUP BY 1, 2, 3, 4, 5
{{ "UNION ALL" if not loop.last }}
{% endfor %}
