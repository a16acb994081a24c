{# Compares the rules of two runs. #}
{% import "inference/corrections.sql" as corrections %}
{% from "measures/arithmetic.sql" import times_log %}
{% from "inference/chi_square.sql" import chi_square_tail %}

{% macro keyed(rows, text) %}
SELECT *, CAST(lhs AS {{ text }}) AS corrsql_lhs, CAST(rhs AS {{ text }}) AS corrsql_rhs FROM {{ rows }}
{%- endmacro %}
{% macro either(column, alike, text) %}
    {% set name = column | identifier %}
    {% set form = "%s" if column in alike
        else "CAST(%s AS " ~ (text if column in ("lhs", "rhs") else "VARCHAR") ~ ")" %}
coalesce({{ form % ("new." ~ name) }}, {{ form % ("old." ~ name) }}) AS {{ name }}
{%- endmacro %}

{# In: the numbered rules of two runs. Out: each rule of either, with its `change` or NULL, and its places
   as corrsql_new and corrsql_old. Items and groups are matched as text. #}
{% macro compared(new, old, by, alike, text, columns, tolerance) %}
WITH new AS ({{ keyed(new, text) }}),
old AS ({{ keyed(old, text) }})
SELECT {% for column in by + ["lhs", "rhs"] %}{{ either(column, alike, text) }}, {% endfor %}

    CASE
        WHEN old.corrsql_rule IS NULL THEN 'new'
        WHEN new.corrsql_rule IS NULL THEN 'gone'
{% for measure in ("support", "confidence", "lift") %}
        WHEN abs(new.{{ measure }} - old.{{ measure }}) > {{ tolerance | literal }} * old.{{ measure }}
            OR (new.{{ measure }} IS NULL) <> (old.{{ measure }} IS NULL) THEN 'changed'
{% endfor %}
{% if "verdict" in columns %}
        WHEN new.verdict IS DISTINCT FROM old.verdict THEN 'changed'
{% endif %}
    END AS change,
{% for column in columns %}
    old.{{ column | identifier }} AS {{ ("old_" ~ column) | identifier }},
        new.{{ column | identifier }} AS {{ ("new_" ~ column) | identifier }},
{% endfor %}
    new.corrsql_rule AS corrsql_new, old.corrsql_rule AS corrsql_old
FROM new
FULL JOIN old ON old.corrsql_lhs = new.corrsql_lhs AND old.corrsql_rhs = new.corrsql_rhs
{% for column in by %}
    {% set form = "%s" if column in alike else "CAST(%s AS VARCHAR)" %}
    AND {{ form % ("old." ~ column | identifier) }} IS NOT DISTINCT FROM {{ form % ("new." ~ column | identifier) }}
{% endfor %}
{% endmacro %}

{# In: a run's numbered rules, and with customers their `clustering`. Out: what the tests read of them. #}
{% macro tables(rows, clustering, by, checked) %}
SELECT corrsql_rule, {% for column in by + ("lhs", "rhs") %}result.{{ column | identifier }}, {% endfor %}count,
    lhs_count, rhs_count, n,
{% if checked %}
    adjusted_lift, adjusted_odds_ratio_low, adjusted_odds_ratio_high,
{% endif %}
    {{ "coalesce(details.clustering, 1e0)" if clustering else "1e0" }} AS corrsql_design_effect
FROM {{ rows }} AS result
{% if clustering %}
LEFT JOIN {{ clustering }} AS details ON details.lhs = result.lhs AND details.rhs = result.rhs
{% for column in by %}
    AND details.{{ column | identifier }} IS NOT DISTINCT FROM result.{{ column | identifier }}
{% endfor %}
{% endif %}
{% endmacro %}

{% macro lone(compared, tables, run, other) %}
SELECT * FROM {{ tables }} WHERE corrsql_rule IN (SELECT corrsql_{{ run }} FROM {{ compared }}
    WHERE corrsql_{{ other }} IS NULL)
{% endmacro %}

{# The tables of a rule in two runs, side by side. If they were `checked`, also the factor that the causes give its lift
   in each, and Wald's statistic of the difference between the adjusted odds ratios. #}
{% macro both_tables(one, other, checked) -%}
{% for table in (one, other) %}
{% set run = loop.index %}
{% for name in ("count", "lhs_count", "rhs_count", "n") %}
    CAST({{ table }}.{{ name }} AS DOUBLE) AS {{ name }}_{{ run }},
{% endfor %}
{% if checked %}
    {{ table }}.count / nullif({{ table }}.adjusted_lift, 0) * {{ table }}.n / {{ table }}.lhs_count
        / {{ table }}.rhs_count AS factor_{{ run }},
{% endif %}
{% endfor %}
{% if checked %}
{% set low, high = "%s.adjusted_odds_ratio_low", "%s.adjusted_odds_ratio_high" %}
    CASE WHEN {{ low % one }} > 0 AND {{ low % other }} > 0 AND isfinite({{ high % one }} + {{ high % other }})
    THEN pow({{ corrections.z }} * ln({{ low % one }} * {{ high % one }} / ({{ low % other }} * {{ high % other }})), 2)
        / nullif(pow(ln({{ high % one }} / {{ low % one }}), 2) + pow(ln({{ high % other }} / {{ low % other }}), 2), 0)
    END AS wald
{% else %}
    CAST(NULL AS DOUBLE) AS wald
{% endif %}
{%- endmacro %}

{% macro surprise(seen, expected) %}{{ times_log("(%s)" % seen, "ln((%s) / (%s))" % (seen, expected)) }}{% endmacro %}

{# Out: corrsql_new, corrsql_old and change_p of the rules that differ by more than chance, with Bonferroni's
   correction for all the `tests`. The count is compared as a share of the baskets, as a share of the left
   side's, and as a Poisson multiple of what is expected: each by a G-test with Yates's correction, divided by
   the design effect of customers. Of `checked` rules only the last is compared, with what their causes lead one to
   expect; and if it differs at 0.05, their adjusted odds ratios decide, whose limits allow for the noise of that. #}
{% macro tested(compared, new, old, absences, checked, tests, alpha) %}
WITH pairs AS (
    SELECT corrsql_new, corrsql_old, {{ both_tables("new", "old", checked) }},
        greatest(new.corrsql_design_effect, old.corrsql_design_effect) AS design_effect
    FROM {{ compared }} AS compared
    JOIN {{ new }} AS new ON new.corrsql_rule = corrsql_new
    JOIN {{ old }} AS old ON old.corrsql_rule = corrsql_old
    WHERE change IS NOT NULL
{% for run, found in absences.items() if found.recounted %}
    UNION ALL
    SELECT {{ "corrsql_rule, NULL" if run == "new" else "NULL, corrsql_rule" }},
        {{ both_tables("listed", "recounted", checked) }}, corrsql_design_effect
    FROM {{ new if run == "new" else old }} AS listed
    JOIN {{ found.recounted }} AS recounted USING (corrsql_rule)
{% endfor %}
),
exposures AS (
    SELECT corrsql_new, corrsql_old, design_effect, wald, count_1, count_2,
{% for run in (1, 2) %}
    {% set expected = "lhs_count_%d * rhs_count_%d / greatest(n_%d, 1)" % (run, run, run) %}
    {% if checked %}
        {{ expected }} * coalesce(factor_{{ run }}, factor_{{ 3 - run }}, 1) AS size_{{ run }},
    {% else %}
        unnest([n_{{ run }}, lhs_count_{{ run }}, {{ expected }}]) AS size_{{ run }},
    {% endif %}
{% endfor %}
        {{ "FALSE" if checked else "unnest([TRUE, TRUE, FALSE])" }} AS binomial
    FROM pairs
),
pooled AS (
    SELECT *, (count_1 + count_2) * size_1 / (size_1 + size_2) AS mean_1,
        (count_1 + count_2) * size_2 / (size_1 + size_2) AS mean_2
    FROM exposures
    WHERE size_1 > 0 AND size_2 > 0
),
corrected AS (SELECT *, sign(count_1 - mean_1) * greatest(abs(count_1 - mean_1) - design_effect / 2, 0) AS excess
    FROM pooled),
deviances AS (
    SELECT corrsql_new, corrsql_old, max(wald) AS wald, max(CASE WHEN excess = 0 THEN 0 ELSE 2 / design_effect * (
        {{ surprise("mean_1 + excess", "mean_1") }} + {{ surprise("mean_2 - excess", "mean_2") }}
        + CASE WHEN binomial THEN {{ surprise("size_1 - mean_1 - excess", "size_1 - mean_1") }}
            + {{ surprise("size_2 - mean_2 + excess", "size_2 - mean_2") }} ELSE 0 END
    ) END) AS deviance
    FROM corrected
    GROUP BY corrsql_new, corrsql_old
),
statistics AS (
    SELECT *, coalesce(CASE WHEN deviance > pow({{ corrections.z }}, 2) THEN wald END, deviance) AS statistic
    FROM deviances
)
SELECT corrsql_new, corrsql_old, change_p
FROM (SELECT *, {{ corrections.bonferroni(chi_square_tail("statistic", 1), tests) }} AS change_p
    FROM statistics) AS tails
WHERE change_p <= {{ alpha | literal }}
{% for run, found in absences.items() if found.missed %}
UNION ALL SELECT {{ "corrsql_rule, NULL" if run == "new" else "NULL, corrsql_rule" }}, NULL FROM {{ found.missed }}
{% endfor %}
{% endmacro %}

{# Out: the rules that are new, those that are gone, and those that have changed, the greatest change in lift first. #}
{% macro listed(compared, tests, by) %}
SELECT compared.* EXCLUDE (corrsql_new, corrsql_old){{ ", tests.change_p" if tests }}
FROM {{ compared }} AS compared
{% if tests %}
JOIN {{ tests }} AS tests ON tests.corrsql_new IS NOT DISTINCT FROM compared.corrsql_new
    AND tests.corrsql_old IS NOT DISTINCT FROM compared.corrsql_old
{% endif %}
WHERE change IS NOT NULL
ORDER BY
{% for column in by %}
    {{ column | identifier }} ASC NULLS LAST,
{% endfor %}
list_position(['new', 'gone', 'changed'], change) ASC,
    abs(new_lift - old_lift) / nullif(new_lift + old_lift, 0) DESC NULLS LAST,
        coalesce(compared.corrsql_new, compared.corrsql_old) ASC
{% endmacro %}

{% macro tally(changes) %}
SELECT change, count(*) AS rules FROM {{ changes }} GROUP BY change
{% endmacro %}
