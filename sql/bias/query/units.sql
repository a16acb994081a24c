{# The units whose rows are not independent. #}

{% macro clustered(rows, keys, has_nulls) %}
-- The rows, each with its cluster. A row with no id is a cluster of its own, as is any if there are no `keys`.
{% if keys and not has_nulls %}
SELECT *, hash({{ keys | join(", ") }}) AS cluster FROM {{ rows }}
{% else %}
SELECT * EXCLUDE (place), hash({% for key in keys %}{{ key }}, {% endfor %}
    CASE WHEN {% for key in keys %}{{ key }} IS NULL OR {% endfor %}{{ "FALSE" if keys else "TRUE" }} THEN place END
) AS cluster
FROM (SELECT *, row_number() OVER () AS place FROM {{ rows }})
{% endif %}
{% endmacro %}

{% macro runs(rows, time, least_runs) %}
-- Each context's times, with their `run`: the times in a row that mostly have one treatment value. A run is cut
-- where it would leave under `least_runs`. There are none unless the value changes under half as often as by chance.
WITH times AS (
    SELECT grp, {{ time }} AS moment, round(avg(arm)) AS arm FROM {{ rows }} WHERE {{ time }} IS NOT NULL GROUP BY 1, 2
),
switches AS (
    SELECT
        grp, moment,
        row_number() OVER (PARTITION BY grp ORDER BY moment) AS place,
        count(*) OVER (PARTITION BY grp) AS times,
        coalesce(CAST(arm <> lag(arm) OVER (PARTITION BY grp ORDER BY moment) AS INTEGER), 0) AS is_switch,
        1 - count(*) OVER (PARTITION BY grp, arm) / count(*) OVER (PARTITION BY grp) AS by_chance
    FROM times
),
started AS (
    SELECT *, max(CASE WHEN is_switch = 1 THEN place ELSE 1 END) OVER (PARTITION BY grp ORDER BY place) AS start
    FROM switches
    QUALIFY sum(is_switch) OVER () < sum(by_chance) OVER () / 2
)
SELECT grp, moment, hash(grp, place - (place - start) % CAST(ceil(times / {{ least_runs }}) AS BIGINT)) AS run
FROM started
{% endmacro %}

{% macro with_runs(rows, time, runs) %}
SELECT numbered.*, runs.run AS run_of_{{ time }}
FROM {{ rows }} AS numbered
LEFT JOIN {{ runs }} AS runs ON runs.grp = numbered.grp AND runs.moment = numbered.{{ time }}
{% endmacro %}

{% macro unclustered(rows) %}
SELECT * EXCLUDE (cluster) FROM {{ rows }}
{% endmacro %}
