{# The rows under study, and the groups of the user's query. #}
{% from "bias/macros.sql" import leading %}

{% macro observed(rows, columns, keyed, weight, outcomes) %}
-- The rows under study, each with the number of times it counts.
-- In: the user's rows. Out: each column by its key, and weight. A row with no outcome is left out.
SELECT *
FROM (
    SELECT
{% for column in columns %}
        {{ column.key if keyed else column.sql }} AS {{ column.key }},
{% endfor %}
        {{ "CAST(%s AS DOUBLE)" % weight if weight else 1 }} AS weight
    FROM {{ rows }}
)
WHERE weight IS DISTINCT FROM 0
{% if outcomes %}
    AND coalesce({{ outcomes | join(", ", "key") }}) IS NOT NULL
{% endif %}
{% endmacro %}

{% macro groups(rows, context) %}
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
{% endmacro %}

{% macro arms(groups) %}
-- The treatment's values, with their rows. In: groups.
SELECT
    arm,
    coalesce(CAST(any_value(treatment) AS VARCHAR), 'NULL') AS text,
    sum(n) AS n,
    max(max(grp)) OVER () + 1 AS contexts
FROM {{ groups }}
GROUP BY arm
ORDER BY arm
{% endmacro %}

{% macro comparable(groups) %}
-- The contexts that hold more than one treatment value. In: groups.
SELECT grp FROM {{ groups }} GROUP BY grp HAVING count(*) > 1
{% endmacro %}

{% macro numbered(rows, groups, context) %}
-- The rows, each with the numbers of its context (grp) and its treatment value (arm).
SELECT groups.grp, groups.arm, observed.*
FROM {{ rows }} AS observed
JOIN {{ groups }} AS groups
    ON observed.treatment IS NOT DISTINCT FROM groups.treatment
{% for column in context %}
    AND observed.{{ column.key }} IS NOT DISTINCT FROM groups.{{ column.key }}
{% endfor %}
{% endmacro %}
