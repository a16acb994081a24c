{# Each macro reads one kind of argument, whatever its type, or raises an error that names it.
   NULL stays NULL, or takes the default where NULL could mean nothing else. #}
{% macro text(name) %}CAST({{ name | identifier }} AS VARCHAR){% endmacro %}
{% macro numeric(name) %}TRY_CAST({{ text(name) }} AS DOUBLE){% endmacro %}
{% macro is_list(name) %}ends_with(typeof({{ name | identifier }}), ']'){% endmacro %}
{% macro listed(name) -%}
CASE WHEN {{ is_list(name) }} THEN TRY_CAST({{ name | identifier }} AS VARCHAR[]) ELSE [{{ text(name) }}] END
{%- endmacro %}
{% macro complete(name) %}list_count({{ listed(name) }}) = len({{ listed(name) }}){% endmacro %}

{% macro read(name, default, valid, value, expected) %}
CASE
    WHEN {{ name | identifier }} IS NULL THEN {{ default | literal }}
    WHEN {{ valid }} THEN {{ value }}
    ELSE error({{ "%s must be %s, not '" | format(name, expected) | literal }} || {{ text(name) }} || '''.')
END
{% endmacro %}

{% macro source(name) %}
CASE
    WHEN typeof(source) = 'VARCHAR' AND trim({{ text(name) }}) <> '' THEN {{ text(name) }}
    ELSE error('source must be the name of a table, view or CTE, or a SELECT, as text.')
END
{% endmacro %}

{% macro name(name, default) %}
{{ read(name, default, "NOT %s AND %s <> ''" % (is_list(name), text(name)), text(name), "the name of one column") }}
{% endmacro %}

{% macro names(name, default) %}
{% set is_first = "list_position(corrsql_list, corrsql_entry) = corrsql_place" %}
{% set once = "list_filter(corrsql_list, lambda corrsql_entry, corrsql_place: %s)" % is_first %}
{{ read(name, default, complete(name), "list_transform([%s], lambda corrsql_list: %s)[1]" % (listed(name), once),
    "a name or a list of names") }}
{% endmacro %}


{% macro side(name, default) %}
{{ read(name, default, "%s AND len(%s) > 0" % (complete(name), listed(name)), listed(name),
    "an item or a list of one or more items") }}
{% endmacro %}

{% macro fraction(name, default) %}
{{ read(name, default, numeric(name) ~ " BETWEEN 0 AND 1", numeric(name), "a number from 0 to 1") }}
{% endmacro %}

{% macro amount(name, default) %}
{{ read(name, default, "isfinite(%s) AND %s >= 0" % (numeric(name), numeric(name)), numeric(name),
    "a number of at least 0") }}
{% endmacro %}

{% macro number(name, default) %}
{{ read(name, default, "NOT isnan(%s)" % numeric(name), numeric(name), "a number") }}
{% endmacro %}

{% macro whole(name, default, least) %}
{% set given = numeric(name) %}
{% set valid = "isfinite(%s) AND %s >= %d AND %s = floor(%s)" % (given, given, least, given, given) %}
{{ read(name, default, valid, "CAST(least(%s, 1e15) AS BIGINT)" % given, "a whole number of at least %d" % least) }}
{% endmacro %}

{# A whole number, or 0 for 'auto'. #}
{% macro top(name) %}
CASE WHEN {{ text(name) }} = 'auto' THEN 0 ELSE {{ whole(name, none, 1) }} END
{% endmacro %}

{% macro flag(name, default) %}
{% set given = "TRY_CAST(%s AS BOOLEAN)" % text(name) %}
{{ read(name, default, given ~ " IS NOT NULL", given, "true or false") }}
{% endmacro %}

{% macro choice(name, default, choices) %}
{% set given = "lower(%s)" % text(name) %}
{{ read(name, default, "list_contains(%s, %s)" % (choices | literal, given), given, "one of " ~ choices | join(", ")) }}
{% endmacro %}


{% macro measures(name, default, choices, everything) %}
{% set given = "list_transform(%s, lambda corrsql_name: lower(corrsql_name))" % listed(name) %}
{% set expanded %}
flatten(list_transform({{ given }}, lambda corrsql_measure: CASE
    WHEN corrsql_measure = 'all' THEN {{ everything | literal }} ELSE [corrsql_measure]
END))
{% endset %}
{% set valid = "%s AND list_has_all(%s, %s)" % (complete(name), (choices + ["all"]) | literal, given) %}
{{ read(name, default, valid, expanded, "'all', or some of " ~ choices | join(", ")) }}
{% endmacro %}

{% macro is_select(source) %}regexp_matches({{ source }}, '(?i)^[\s(]*(select|from|with)[\s(*"]'){% endmacro %}

{# The text of a call, such as quarter(day), or of a quoted name; or NULL for a column's own name. #}
{% macro expression(name) -%}
CASE WHEN regexp_full_match({{ name }}, '\w+\(.*\)|".*"') THEN '(' || {{ name }} || ')' END
{%- endmacro %}

{% macro without(names, words) -%}
list_filter({{ names }}, lambda corrsql_name: NOT list_contains({{ words | literal }}, lower(corrsql_name)))
{%- endmacro %}

{# The columns of a value, which may be written as 'quantity * price'. #}
{% macro factors(names) -%}
list_transform(string_split(array_to_string({{ names }}, '*'), '*'), lambda corrsql_name: trim(corrsql_name))
{%- endmacro %}

{# The expression that reads and checks one argument, by the kind of its option. #}
{% macro reading(option, argument, default, choices, everything) %}
{% set plain = {"name": name, "names": names, "items": names, "side": side, "fraction": fraction,
    "amount": amount, "number": number, "flag": flag} %}
{% if option.kind in plain %}
{{ plain[option.kind](argument, default) }}
{% elif option.kind == "whole" %}
{{ whole(argument, default, option.least) }}
{% elif option.kind == "top" %}
{{ top(argument) }}
{% elif option.kind == "measures" %}
{{ measures(argument, default, choices, everything) }}
{% else %}
{{ choice(argument, default, choices) }}
{% endif %}
{% endmacro %}
