{# The ends of corrsql_adjusted, around bias/estimation/adjusted.sql. #}
{% from "macros/source.sql" import cell, packed, packed_plain %}

{% macro rows(source, given) %}
SELECT {{ cell(given.treatment) }} AS treatment, CAST({{ cell(given.outcome) }} AS DOUBLE) AS outcome,
    {{ packed(given.by) if given.by else 0 }} AS group_1,
        {{ packed_plain(given.covariates) if given.covariates else 0 }} AS covariate_1,
{% if given.sampling_weight %}
{% set survey = "CAST(%s AS DOUBLE)" % cell(given.sampling_weight) %}
    {{ survey }} / abs(avg(nullif({{ survey }}, 0)) OVER ()) AS weight
{% else %}
    {{ "CAST(%s AS DOUBLE)" % cell(given.weight) if given.weight else 1 }} AS weight
{% endif %}
FROM {{ source }} AS source
{% endmacro %}

{% macro fault(faults) %}
SELECT CASE
    WHEN bad_weights > 0
        THEN 'The weight column must hold whole numbers of at least 0. Only a sampling_weight may have fractions.'
    ELSE 'The outcome must be finite, but some rows have NaN or infinity. Leave them out in a view.'
END AS fault
FROM {{ faults }}
WHERE bad_weights > 0 OR not_finite[1] > 0
{% endmacro %}

{% macro result(averages, by) %}
SELECT {{ "unnest(group_1), " if by }}averages.treatment, naive, total, matched_share
FROM (SELECT * FROM {{ averages }} ORDER BY group_1 ASC, treatment ASC NULLS LAST) AS averages
{% endmacro %}
