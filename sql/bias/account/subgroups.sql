{# One comparison within each group of each covariate: whom its figure speaks for, and where its sign changes. #}
{% from "bias/macros.sql" import group_of %}

{% macro subgroups(weights, covariates, grp, versus, population, clustered) %}
-- In: balance.sided. Out: covariate_number, place, value; the population's rows `n`, and how many of them are
-- `counted`; and the `difference` of the weighted averages, with its sandwich variance, if each side is worth ten rows.
WITH members AS (
{% for each in covariates %}
    SELECT
        {{ loop.index }} AS covariate_number, place, value, side, {{ "cluster," if clustered }}
        sum({{ "side * " if population == "treated" }}weight / rate) AS n,
        sum({{ "side * " if population == "treated" }}weight / rate * inclusion) AS counted,
        sum(weight * balancing_weight) AS mass,
        sum(weight * balancing_weight * outcome) AS total,
{% for name, power in (("squares", "1"), ("squares_by_outcome", "outcome"), ("squares_by_square", "outcome_square")) %}
        sum(weight * balancing_weight * balancing_weight * {{ power }}) AS {{ name }},
{% endfor %}
    FROM (
        SELECT * REPLACE (CAST(place AS VARCHAR) AS place)
        FROM (SELECT *, {{ group_of(each) }} FROM {{ weights }} WHERE grp = {{ grp }} AND versus = {{ versus }})
    )
    GROUP BY place, value, side{{ ", cluster" if clustered }}
    {{ "UNION ALL" if not loop.last }}
{% endfor %}
),
averaged AS (
    SELECT *, nullif(sum(mass) OVER each_side, 0) AS side_mass, sum(total) OVER each_side / side_mass AS average
    FROM members
    WINDOW each_side AS (PARTITION BY covariate_number, place, side)
),
sides AS (
    SELECT
        covariate_number, place, value, side, sum(n) AS n, sum(counted) AS counted, max(average) AS average,
{% if clustered %}
        sum(((total - average * mass) / side_mass) ** 2) AS variance,
        max(side_mass) ** 2 / nullif(sum(mass * mass), 0) AS effective_n
{% else %}
        sum((squares_by_square - 2 * average * squares_by_outcome + average * average * squares) / side_mass ** 2)
            AS variance,
        max(side_mass) ** 2 / nullif(sum(squares), 0) AS effective_n
{% endif %}
    FROM averaged
    GROUP BY covariate_number, place, value, side
)
SELECT
    covariate_number, place, value, sum(n) AS n, sum(counted) AS counted,
    CASE WHEN count(average) = 2 AND min(effective_n) >= 10 THEN sum((2 * side - 1) * average) END AS difference,
    sum(variance) AS variance
FROM sides
GROUP BY covariate_number, place, value
ORDER BY covariate_number, n DESC, place
{% endmacro %}
