{# The rows under study, and the groups of the user's query. #}
{% from "bias/macros.sql" import leading, measure, tally %}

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

{% macro shown(rows, groups, grouping) %}
SELECT observed.*
FROM {{ rows }} AS observed
JOIN {{ groups }} AS shown ON TRUE
{% for each in grouping %}
    AND observed.{{ each.key }} IS NOT DISTINCT FROM shown.{{ each.key }}
{% endfor %}
{% endmacro %}

{% macro weights(rows) %}
-- The number of the user's rows, and the mean of their weights, which is 1 if it cannot be taken.
SELECT count(*) AS n, coalesce(avg(CASE WHEN weight > 0 AND isfinite(weight) THEN weight END), 1) AS mean
FROM (SELECT TRY_CAST(weight AS DOUBLE) AS weight FROM {{ rows }})
{% endmacro %}

{% macro rescaled(rows, scale) %}
SELECT * REPLACE (CAST(weight AS DOUBLE) / {{ scale | literal }} AS weight) FROM {{ rows }}
{% endmacro %}

{% macro unweighted(rows) %}
SELECT * REPLACE (1 AS weight) FROM {{ rows }}
{% endmacro %}

{% macro complete(rows, columns) %}
SELECT * FROM {{ rows }} WHERE {% for each in columns %}
{{ measure(each, each.key) if each.is_quantity else each.key }} IS NOT NULL AND {% endfor %}TRUE
{% endmacro %}

{% macro groups(rows, context, sampled, surveyed) %}
-- The groups of the user's query. grp numbers the context and arm the treatment value, from 0.
-- `rate` is the share of a group's rows that models are fitted to. Their errors enter an estimate
-- only as a product, so a sample need grow only as the root of the rows.
{% set keys = context | map(attribute="key") | list %}
SELECT
{% if keys %}
    dense_rank() OVER (ORDER BY {{ keys | join(", ") }}) - 1 AS grp,
{% else %}
    0 AS grp,
{% endif %}
    dense_rank() OVER (ORDER BY treatment) - 1 AS arm,
    {{ leading(keys) }}treatment,
    sum(weight) AS n,
    sum({{ tally(surveyed) }}) AS tally,
    CASE WHEN sum(count(*)) OVER () <= 3 * {{ sampled }} THEN 1e0 ELSE
        least(1e0, greatest({{ sampled }} / count(*) OVER (), 40 * sqrt(count(*))) / count(*))
    END AS rate
FROM {{ rows }}
GROUP BY {{ leading(keys) }}treatment
{% endmacro %}

{% macro arms(groups, most) %}
-- The treatment's values, with their rows. In: groups.
SELECT
    arm,
    coalesce(CAST(any_value(treatment) AS VARCHAR), 'NULL') AS text,
    sum(tally) AS n,
    count(*) OVER () AS arms,
    max(max(grp)) OVER () + 1 AS contexts,
    min(min(rate)) OVER () AS least_rate
FROM {{ groups }}
GROUP BY arm
ORDER BY arm
LIMIT {{ most }}
{% endmacro %}

{% macro comparable(groups) %}
-- The contexts that hold more than one treatment value, with their rows. In: groups.
SELECT grp, CAST(sum(n) AS DOUBLE) AS n FROM {{ groups }} GROUP BY grp HAVING count(*) > 1
{% endmacro %}

{% macro numbered(rows, groups, keys) %}
-- The rows, each with the numbers of its context (grp) and its treatment value (arm).
SELECT groups.grp, groups.arm, groups.rate, observed.*
FROM {{ rows }} AS observed
JOIN {{ groups }} AS groups ON TRUE
{% for key in keys %}
    AND observed.{{ key }} IS NOT DISTINCT FROM groups.{{ key }}
{% endfor %}
{% endmacro %}

{% macro sample(rows, groups, keys, seed) %}
-- Numbered rows, each drawn at its group's rate.
SELECT * EXCLUDE (place)
FROM ({{ numbered("(SELECT *, row_number() OVER () AS place FROM %s)" % rows, groups, keys) }})
WHERE hash(place, {{ seed }}) % 16777216 < rate * 16777216
{% endmacro %}

{% macro thinned(sample) %}
SELECT * FROM (SELECT *, row_number() OVER () AS place FROM {{ sample }}) WHERE hash(place) % 8 = 0
{% endmacro %}

{% macro scaled_up(sample) %}
-- The sample, weighted to stand for all the rows.
SELECT * REPLACE (weight / rate AS weight) FROM {{ sample }}
{% endmacro %}

{% macro arrays(rows, numbers, measured, ranked, codes) %}
-- The sample as numbers, for fitting: some as they are, some measured, and the rest numbered.
SELECT
    {{ numbers | join(", ") }},
{% for each in measured %}
    {{ measure(each, each.key) }} AS x_{{ each.key }},
{% endfor %}
{% for key, name in ranked %}
    dense_rank() OVER (ORDER BY {{ key }}) - 1 AS {{ name }},
{% endfor %}
{% for key in codes %}
    CASE WHEN {{ key }} IS NOT NULL THEN dense_rank() OVER (ORDER BY {{ key }}) END AS {{ key }},
{% endfor %}
FROM {{ rows }}
{% endmacro %}

{% macro least_outcomes(rows, outcomes) %}
SELECT {% for each in outcomes %}min({{ each.key }}) AS {{ each.key }}, {% endfor %} FROM {{ rows }}
{% endmacro %}

{% macro texts(groups, keys, is_trend) %}
-- Each group, with its values as text.
SELECT DISTINCT grp, {{ "0 AS " if is_trend }}arm, {% for key in keys %}CAST({{ key }} AS VARCHAR) AS {{ key }},
{% endfor %}
FROM {{ groups }}
ORDER BY grp, arm
{% endmacro %}
