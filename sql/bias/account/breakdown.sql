{# Kitagawa's (1955) decomposition of a difference in averages, over the values of one covariate at a time.

   mix    (share − reference's share) · (the value's average − the overall one), each the mean of the two groups'
   rate   (average − reference's average) · the mean of the two shares

   The shares' differences add up to 0, so taking off the overall average changes no total. It makes a value's mix
   say whether more of that value helps. A value that one group lacks has the other's average there, and is all mix. #}
{% from "bias/macros.sql" import context_columns %}

{% macro parts(rows, covariates, outcomes, reference) %}
-- In: numbered rows. Out: grp, arm, outcome_number, covariate_number, value, mix, rate.
WITH valued AS (
    SELECT
        grp, arm, weight, {{ outcomes | join(", ", "key") }},
{% for each in covariates %}
{% if each.cuts %}
        -- Counting the cuts below a value is far quicker than a CASE.
        {% for cut in each.cuts %}{{ " + " if not loop.first }}CAST({{ each.key }} >= {{ cut | literal }} AS TINYINT)
        {% endfor %}
{% else %}
        {{ each.key }}
{% endif %}
            AS value_{{ loop.index }},
{% endfor %}
    FROM {{ rows }}
    {{ "WHERE FALSE" if not covariates }}
),
by_value AS (
    SELECT
        grp, arm,
        0{% for _ in covariates %} + {{ loop.index }} * (1 - grouping(value_{{ loop.index }})){% endfor %}
            AS covariate_number,
        coalesce(
{% for each in covariates %}
            {{ "%s[value_%d + 1]" % (each.labels | literal, loop.index) if each.cuts else
                "CAST(value_%d AS VARCHAR)" % loop.index }},
{% endfor %}
            CAST(NULL AS VARCHAR)
        ) AS value,
        [{% for each in outcomes %}CAST(sum(CASE WHEN {{ each.key }} IS NOT NULL THEN weight END) AS DOUBLE),
        {% endfor %}] AS sizes,
        [{% for each in outcomes %}fsum(weight * {{ each.key }}), {% endfor %}] AS totals
    FROM valued
    GROUP BY GROUPING SETS ({% for _ in covariates %}(grp, arm, value_{{ loop.index }}){{ ", " if not loop.last }}
    {%- else %}(grp, arm){% endfor %})
),
sums AS MATERIALIZED (
    SELECT
        grp, arm, covariate_number, value,
        unnest({{ range(1, outcomes | length + 1) | list | literal }}) AS outcome_number,
        unnest(sizes) AS n, unnest(totals) AS total
    FROM by_value
),
cells AS (
    SELECT
        *, n / sum(n) OVER each_group AS share, total / n AS average,
        sum(total) OVER each_group / sum(n) OVER each_group AS overall
    FROM sums
    WHERE n > 0
    WINDOW each_group AS (PARTITION BY grp, arm, outcome_number, covariate_number)
),
comparisons AS (
    SELECT grp, outcome_number, treated.arm AS versus, (treated.overall + base.overall) / 2 AS middle
    FROM (SELECT grp, outcome_number, arm, max(overall) AS overall FROM cells GROUP BY 1, 2, 3) AS treated
    JOIN (SELECT grp, outcome_number, max(overall) AS overall FROM cells WHERE arm = {{ reference }} GROUP BY 1, 2)
        AS base USING (grp, outcome_number)
    WHERE treated.arm <> {{ reference }}
),
signed AS (
    SELECT cells.*, versus, middle, CASE WHEN arm = versus THEN 1 ELSE -1 END AS sign
    FROM cells
    JOIN comparisons USING (grp, outcome_number)
    WHERE arm IN (versus, {{ reference }})
)
SELECT
    grp, versus AS arm, outcome_number, covariate_number, value,
    sum(sign * share) * (avg(average) - max(middle)) AS mix,
    CASE WHEN count(*) = 2 THEN sum(sign * average) * avg(share) ELSE 0e0 END AS rate
FROM signed
GROUP BY grp, versus, outcome_number, covariate_number, value
{% endmacro %}

{% macro breakdown(groups, context, treatment, outcomes, covariates, parts) %}
-- The parts by name, each covariate's largest first.
SELECT
    {{ context_columns(context) }}{{ "groups.treatment AS %s," % treatment | identifier if treatment }}
    {{ outcomes | literal }}[parts.outcome_number] AS outcome,
    CAST({{ covariates | literal }} AS VARCHAR[])[parts.covariate_number] AS covariate,
    parts.value, parts.mix, parts.rate
FROM {{ parts }} AS parts
JOIN {{ groups }} AS groups USING (grp, arm)
ORDER BY parts.grp, parts.arm, parts.outcome_number, parts.covariate_number,
    round(abs(parts.mix) + abs(parts.rate), 12) DESC, parts.value
{% endmacro %}

{% macro largest(parts, grp, arm, outcome_number, covariate_number, most) %}
-- For the report's prose: one covariate's largest parts of each kind, with the `whole` of that kind.
WITH own AS (
    SELECT coalesce(value, 'NULL') AS value, mix, rate
    FROM {{ parts }}
    WHERE grp = {{ grp }} AND arm = {{ arm }} AND outcome_number = {{ outcome_number }}
        AND covariate_number = {{ covariate_number }}
)
SELECT *, sum(amount) OVER (PARTITION BY kind) AS whole
FROM (SELECT 'mix' AS kind, value, mix AS amount FROM own UNION ALL SELECT 'rate', value, rate FROM own)
QUALIFY row_number() OVER (PARTITION BY kind ORDER BY round(abs(amount), 12) DESC, value) <= {{ most }}
ORDER BY kind, round(abs(amount), 12) DESC, value
{% endmacro %}
