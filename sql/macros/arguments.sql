{# Each macro reads one kind of argument, whatever its type, or raises an error that names it.
   NULL stays NULL, or takes the default where NULL could mean nothing else. #}
{% from "macros/spelling.sql" import lowered, without_repeats %}

{% macro text(parameter) %}CAST({{ parameter.name | identifier }} AS VARCHAR){% endmacro %}
{% macro numeric(parameter) %}TRY_CAST({{ text(parameter) }} AS DOUBLE){% endmacro %}
{% macro is_list(parameter) %}ends_with(typeof({{ parameter.name | identifier }}), ']'){% endmacro %}

{% macro read(parameter, valid, value, expected, nullable=false) %}
CASE
    WHEN {{ parameter.name | identifier }} IS NULL THEN {{ none | literal if nullable else parameter.default | literal }}
    WHEN {{ valid }} THEN {{ value }}
    ELSE error({{ "%s must be %s, not '" | format(parameter.name, expected) | literal }} || {{ text(parameter) }} || '''.')
END
{% endmacro %}

{% macro source(parameter) %}
CASE
    WHEN typeof(source) = 'VARCHAR' AND trim({{ text(parameter) }}) <> '' THEN {{ text(parameter) }}
    ELSE error('source must be the name of a table, view or CTE, or a SELECT, as text.')
END
{% endmacro %}

{% macro name(parameter) %}
{{ read(parameter, "NOT %s AND %s <> ''" % (is_list(parameter), text(parameter)), text(parameter), "the name of one column") }}
{% endmacro %}

{% macro listed(parameter) %}
CASE
    WHEN {{ is_list(parameter) }} THEN TRY_CAST({{ parameter.name | identifier }} AS VARCHAR[])
    ELSE [{{ text(parameter) }}]
END
{% endmacro %}

{% macro complete(parameter) %}list_count({{ listed(parameter) }}) = len({{ listed(parameter) }}){% endmacro %}

{% macro names(parameter, keep_empty=false) %}
{% set given = without_repeats(listed(parameter)) %}
{{ read(parameter, complete(parameter), given if keep_empty else "nullif(%s, [])" % given, "a name or a list of names") }}
{% endmacro %}

{% macro items(parameter) %}
{% set valid = "%s AND len(%s) > 0" % (complete(parameter), listed(parameter)) %}
{{ read(parameter, valid, listed(parameter), "an item or a list of one or more items") }}
{% endmacro %}

{% macro fraction(parameter) %}
{{ read(parameter, numeric(parameter) ~ " BETWEEN 0 AND 1", numeric(parameter), "a number from 0 to 1") }}
{% endmacro %}

{% macro amount(parameter) %}
{% set valid = "isfinite(%s) AND %s >= 0" % (numeric(parameter), numeric(parameter)) %}
{{ read(parameter, valid, numeric(parameter), "a number of at least 0") }}
{% endmacro %}

{% macro number(parameter) %}
{{ read(parameter, "NOT isnan(%s)" % numeric(parameter), numeric(parameter), "a number") }}
{% endmacro %}

{% macro whole(parameter, least=1, nullable=false) %}
{% set given = numeric(parameter) %}
{% set valid = "isfinite(%s) AND %s >= %d AND %s = floor(%s)" % (given, given, least, given, given) %}
{{ read(parameter, valid, "CAST(least(%s, 1e15) AS BIGINT)" % given, "a whole number of at least %d" % least, nullable) }}
{% endmacro %}

{# A whole number, or 0 for 'auto'. #}
{% macro top(parameter) %}
CASE WHEN {{ text(parameter) }} = 'auto' THEN 0 ELSE {{ whole(parameter, nullable=true) }} END
{% endmacro %}

{% macro flag(parameter) %}
{% set given = "TRY_CAST(%s AS BOOLEAN)" % text(parameter) %}
{{ read(parameter, given ~ " IS NOT NULL", given, "true or false") }}
{% endmacro %}

{% macro choice(parameter, choices) %}
{% set given = "lower(%s)" % text(parameter) %}
{{ read(parameter, "list_contains(%s, %s)" % (choices | literal, given), given, "one of " ~ choices | join(", ")) }}
{% endmacro %}

{% macro measures(parameter, choices, everything) %}
{% set given = lowered(listed(parameter)) %}
{% set expanded %}
flatten(list_transform({{ given }}, lambda corrsql_measure: CASE
    WHEN corrsql_measure = 'all' THEN {{ everything | literal }} ELSE [corrsql_measure]
END))
{% endset %}
{% set valid = "%s AND list_has_all(%s, %s)" % (complete(parameter), (choices + ["all"]) | literal, given) %}
{{ read(parameter, valid, expanded, "'all', or some of " ~ choices | join(", ")) }}
{% endmacro %}
