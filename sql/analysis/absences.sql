{# The rules that one run lists and another does not. The `lone` ones are numbered as in their own run. #}

{% macro group(by) %}{% for column in by %}{{ column | identifier }}, {% endfor %}{% endmacro %}

{% macro sides(lone, by) %}
SELECT {{ group(by) }}lhs, rhs, corrsql_rule AS corrsql_lone FROM {{ lone }} ORDER BY corrsql_rule ASC
{% endmacro %}

{% macro recounted(rules, tables, estimates) %}
SELECT rules.corrsql_lone AS corrsql_rule, count, lhs_count, rhs_count, n
    {{ ", adjusted_lift, adjusted_odds_ratio_low, adjusted_odds_ratio_high" if estimates }}
FROM {{ rules }} AS rules
JOIN {{ tables }} AS recounted ON recounted.corrsql_rule = rules.corrsql_rule
{% if estimates %}
LEFT JOIN {{ estimates }} AS estimates ON estimates.rule = rules.corrsql_rule
{% endif %}
{% endmacro %}

{% macro counts(rows, by) %}
SELECT {{ group(by) }}count, lhs_count, rhs_count, n FROM {{ rows }}
{% endmacro %}

{# In: a run's rows with corrsql_merit. Out: each group's n, and the merit of its last place if `top` filled it. #}
{% macro cuts(rated, by, top, baskets) %}
SELECT {{ group(by) }}{{ "max(n)" if by else baskets }} AS n,
    CASE WHEN {{ "count(*) >= %d" % top if top else "count(*) < 0" }} THEN min(corrsql_merit) END AS corrsql_last_place
FROM {{ rated }} AS rated
{% if by %}
GROUP BY {{ by | map("identifier") | join(", ") }}
{% endif %}
{% endmacro %}

{# Out: each lone rule's table at the other run's size, twice: with the lowest and the highest count that
   are within `z` standard errors. The square root of a count has a variance of 1/4, whatever its mean. #}
{% macro extremes(lone, cuts, by, z) %}
WITH scaled AS (
    SELECT corrsql_rule, corrsql_last_place, corrsql_design_effect, cuts.n, lone.count * 1e0 * cuts.n / lone.n AS mean,
        {{ z | literal }} / 2 * sqrt(corrsql_design_effect * (1 + cuts.n * 1e0 / lone.n)) AS reach,
{% for side in ("lhs", "rhs") %}
        CAST(round(lone.{{ side }}_count * 1e0 * cuts.n / lone.n) AS BIGINT) AS {{ side }}_count{{ "," if loop.first }}
{% endfor %}
    FROM {{ lone }} AS lone
    JOIN {{ cuts }} AS cuts ON lone.n > 0
{% for column in by %}
        AND CAST(lone.{{ column | identifier }} AS VARCHAR) IS NOT DISTINCT FROM CAST(cuts.{{ column | identifier }}
            AS VARCHAR)
{% endfor %}
),
ends AS (
    SELECT *, unnest([floor(pow(greatest(sqrt(mean) - reach, 0), 2) - (corrsql_design_effect - 1)),
        ceil(pow(sqrt(mean) + reach, 2))]) AS extreme
    FROM scaled
)
SELECT corrsql_rule, corrsql_last_place, corrsql_design_effect, lhs_count, rhs_count, n,
    CAST(greatest(least(extreme, lhs_count, rhs_count), lhs_count + rhs_count - n, 0) AS BIGINT) AS count
FROM ends
{% endmacro %}

{# In: those tables with corrsql_merit. Out: the rules that pass every cut in the other run's `recipe`, at both
   ends. #}
{% macro missed(rated, recipe, of_pairs, negative, least_merit, log_p) %}
{% set expected = "lhs_count * 1e0 * rhs_count / n" %}
SELECT corrsql_rule
FROM {{ rated }} AS rated
WHERE count >= {{ recipe.get("min_count", 0 if negative else 1) }}
    AND count >= {{ recipe.get("min_support", 0) | literal }} * n
    AND count >= {{ recipe.get("min_confidence", 0) | literal }} * lhs_count
    AND count >= {{ recipe.get("min_lift", 0) | literal }} * {{ expected }}
    AND (corrsql_last_place IS NULL OR corrsql_merit > corrsql_last_place)
{% if of_pairs %}
    AND count {{ "<" if negative else ">" }} {{ expected }}
{% endif %}
{% if least_merit %}
    AND corrsql_merit >= {{ least_merit }}
{% endif %}
{% if "alpha" in recipe %}
    -- A rule that passes Bonferroni's correction passes any. Each length of rule has its share of alpha.
    AND {{ log_p }} / corrsql_design_effect
        <= ln(greatest({{ recipe.alpha | literal }} / {{ recipe.get("hypotheses", 1) | float | literal }}
        / {{ 1 if of_pairs else 100 }}, 5e-324))
{% endif %}
GROUP BY corrsql_rule
HAVING count(*) = 2
{% endmacro %}
