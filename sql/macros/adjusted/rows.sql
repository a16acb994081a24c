{% from "macros/cells.sql" import cell, packed %}
-- In: the user's rows. Out: the columns in use, under the names that bias/adjusted reads.
SELECT {{ cell(given.treatment) }} AS treatment, CAST({{ cell(given.outcome) }} AS DOUBLE) AS outcome,
{% if grouped %}
    struct_pack({% call(column) given.by.each(", ") %}{{ cell(column) }}{% endcall %}) AS group_1,
{% endif %}
{% if adjusts %}
    {{ packed(given.covariates) }} AS covariate_1,
{% endif %}
    {{ "CAST(%s AS DOUBLE)" % cell(given.weight) if weighted else 1 }} AS weight
FROM {{ source }} AS source
