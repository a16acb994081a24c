{# The rows once for each outcome, which `outcome_number` counts from 1. #}
{% from "bias/macros.sql" import leading, matched %}
{% for each in outcomes %}
SELECT
    {{ leading(carried) }}{{ loop.index }} AS outcome_number, {{ each.key }} AS outcome, weight,
{% for covariate in covariates %}
    {{ matched(covariate, covariate.key) }} AS covariate_{{ loop.index }},
{% endfor %}
FROM {{ rows }}
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
