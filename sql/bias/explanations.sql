{% from "bias/macros.sql" import context_columns %}
-- The ranked triples, with their values by name. In: groups, triples.
SELECT
    {{ context_columns(context) }}
    CAST({{ covariates | literal }} AS VARCHAR[])[triples.covariate_number] AS covariate,
    groups.treatment,
{% if true in split %}
    CASE
        WHEN NOT {{ split | literal }}[triples.outcome_number] THEN CAST(triples.outcome AS VARCHAR)
        WHEN triples.outcome = 1 THEN 'above average'
        ELSE 'average or below'
    END AS outcome,
{% else %}
    triples.outcome,
{% endif %}
    triples.value,
    triples.rank,
{% if outcomes | length > 1 %}
    {{ outcomes | literal }}[triples.outcome_number] AS outcome_name
{% endif %}
FROM {{ triples }} AS triples
JOIN {{ groups }} AS groups USING (grp, arm)
ORDER BY triples.grp, triples.outcome_number, triples.covariate_number, triples.rank
