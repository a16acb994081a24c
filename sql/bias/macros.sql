{# The bin of `value`: results[i] below cuts[i], and the last result from the last cut up. #}
{% macro binned(value, cuts, results, missing=none) %}
CASE
{% for cut in cuts %}
            WHEN {{ value }} < {{ cut | literal }} THEN {{ results[loop.index0] | literal }}
{% endfor %}
            WHEN {{ value }} IS NOT NULL THEN {{ results[-1] | literal }}
{% if missing is not none %}
            ELSE {{ missing }}
{% endif %}
        END
{%- endmacro %}

{# What rows must share to be alike in a variable: its value, or the label of its bin. #}
{% macro matched(variable, value) %}
{{ binned(value, variable.cuts, variable.labels) if variable.cuts else value }}
{%- endmacro %}

{# What the rows of a block share: their context, and these variables. #}
{% macro block_of(variables) %}
row(grp{% for each in variables %}, {{ matched(each, each.key) }}{% endfor %})
{%- endmacro %}

{# A variable as a number: a quantity's value, if it is finite, or the number of a category. #}
{% macro measure(variable, value) %}
{% if variable.is_quantity %}
{% set number = "CAST(%s AS DOUBLE)" % (value if variable.is_number else "epoch(%s)" % value) %}
CASE WHEN isfinite({{ number }}) THEN {{ number }} END
{%- else %}
CASE{% for text in variable.commonest %} WHEN {{ value }} {{ "IS NULL" if text is none else "= " ~ text | literal }}
    THEN {{ loop.index0 }}e0{% endfor %} ELSE 0e0 END
{%- endif %}
{% endmacro %}

{# How many rows of the table a row is: its weight, unless that is a survey's. #}
{% macro tally(surveyed) %}{{ 1 if surveyed else "weight" }}{% endmacro %}

{# Names to begin a list with: each is followed by a comma. #}
{% macro leading(names) %}
{% for name in names %}{{ name }}, {% endfor %}
{% endmacro %}

{# The context under the user's names, from the table `groups`. #}
{% macro context_columns(context) %}
{% for key, heading in context %}groups.{{ key }} AS {{ heading | identifier }}, {% endfor %}
{% endmacro %}

{# One row for each context: grp, and its columns. #}
{% macro contexts(groups) %}
(SELECT DISTINCT * EXCLUDE (arm, treatment, n, tally, rate) FROM {{ groups }}) AS groups
{%- endmacro %}

{# What a pair of values, with `joint` rows of `total`, adds to the mutual information. #}
{% macro contribution(joint, first, second, total) %}
{{ joint }} / {{ total }} * ln({{ joint }} * {{ total }} / ({{ first }} * {{ second }}))
{%- endmacro %}

{# The context's values as a list of text, from the table `groups`. #}
{% macro context_text(context) %}
CAST([{% for each in context %}coalesce(CAST(groups.{{ each.key }} AS VARCHAR), 'NULL'), {% endfor %}] AS VARCHAR[])
{%- endmacro %}

{# A covariate's group: `place` orders the groups, and `value` names one unless it is a range. #}
{% macro group_of(covariate) %}
{% if not covariate %}
0 AS place, '' AS value
{%- elif covariate.cuts %}
{{ binned(covariate.key, covariate.cuts, range(covariate.cuts | length + 1) | list) }} AS place, '' AS value
{%- else %}
{{ covariate.key }} AS place, coalesce(CAST({{ covariate.key }} AS VARCHAR), 'NULL') AS value
{%- endif %}
{% endmacro %}
