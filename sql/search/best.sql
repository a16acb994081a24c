-- In: scored rows. Out: those that pass the threshold and are among the best, without their scores.
{% set ranking = order | join(", ") %}
{% set family, places = ("grp, lhs", per_item) if per_item else ("grp", top if grouped) %}
WITH
{% if places %}
-- Only the rows that reach their family's last place need be sorted. Past 1,000 places, all are.
last_places AS (
    SELECT {{ family }}, max({{ merit }}, least({{ places }}, 1000))[{{ places }}] AS corrsql_last_place
    FROM {{ scored }}
    GROUP BY {{ family }}
),
contenders AS (
    SELECT scored.*
    FROM {{ scored }} AS scored
    JOIN last_places USING ({{ family }})
    WHERE corrsql_last_place IS NULL OR {{ merit }} >= corrsql_last_place
),
{% endif %}
passing AS (
    SELECT *
    FROM {{ "contenders" if places else scored }}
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
