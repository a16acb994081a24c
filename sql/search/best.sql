-- In: scored rows. Out: those that pass the threshold and are among the best, without their scores.
{% set ranking = order | join(", ") %}
WITH passing AS (
    SELECT *
    FROM {{ scored }}
{% if least_merit is not none %}
    WHERE {{ merit }} >= {{ least_merit | literal }}
{% endif %}
{% if per_item %}
    QUALIFY row_number() OVER (PARTITION BY grp, lhs ORDER BY {{ ranking }}) <= {{ per_item }}
{% endif %}
)
SELECT {{ columns | join(", ") }}
FROM passing
{% if top and grouped %}
QUALIFY row_number() OVER (PARTITION BY grp ORDER BY {{ ranking }}) <= {{ top }}
{% elif top %}
ORDER BY {{ ranking }}
{% endif %}
LIMIT {{ [top, limit] | min if top and not grouped else limit }}
