{# The expressions from which a macro works out the text of its query, at each call. #}
{% set element = "corrsql_element" %}

{% macro joined(pieces) -%}
{{ "concat(%s)" % pieces | join(", ") if pieces | length > 1 else pieces[0] if pieces else "''" }}
{%- endmacro %}

{% macro case(texts, otherwise=none, subject=none) -%}
CASE {{ subject ~ " " if subject }}{% for test, text in texts.items() %}WHEN {{ test }} THEN {{ text }} {% endfor %}{{ "ELSE %s " % otherwise if otherwise }}END
{%- endmacro %}

{% macro each(list, body, separator) -%}
list_aggregate(list_transform({{ list }}, lambda {{ element }}: {{ body }}), 'string_agg', {{ separator | literal }})
{%- endmacro %}

{# Users' text enters a query only through this. #}
{% macro quoted(text, mark) -%}
({{ mark | literal }} || replace({{ text }}, {{ mark | literal }}, {{ (mark * 2) | literal }}) || {{ mark | literal }})
{%- endmacro %}

{% macro whole(number) %}CAST(CAST({{ number }} AS BIGINT) AS VARCHAR){% endmacro %}

{% macro double(number) %}('CAST(''' || CAST({{ number }} AS DOUBLE) || ''' AS DOUBLE)'){% endmacro %}

{# The rest say something of the arguments. A list that would be empty is NULL. #}
{% macro length(list) %}coalesce(len({{ list }}), 0){% endmacro %}

{% macro is_select(source) %}regexp_matches({{ source }}, '(?i)^[\s(]*(select|from|with)[\s(*"]'){% endmacro %}

{% macro without(names, name) -%}
nullif(list_filter({{ names }}, lambda corrsql_name: lower(corrsql_name) <> {{ name | literal }}), [])
{%- endmacro %}

{# With several item columns, a column's name is not an item's. #}
{% macro without_columns(asked, columns) -%}
list_filter({{ asked }}, lambda corrsql_asked: len({{ columns }}) = 1 OR NOT list_contains({{ lowered(columns) }}, lower(corrsql_asked)))
{%- endmacro %}

{% macro lowered(names) %}list_transform({{ names }}, lambda corrsql_name: lower(corrsql_name)){% endmacro %}

{% macro overlap(names, others) %}list_has_any({{ lowered(names) }}, {{ lowered(others) }}){% endmacro %}

{% macro without_repeats(list) -%}
list_transform([{{ list }}], lambda corrsql_list: list_filter(
    corrsql_list, lambda corrsql_entry, corrsql_place: list_position(corrsql_list, corrsql_entry) = corrsql_place
))[1]
{%- endmacro %}

{# The measures that become columns, in order. #}
{% macro scores(always, sort, asked, tested) -%}
{% set listed %}
list_concat({{ always | literal }}, CASE WHEN {{ sort }} <> 'count' THEN [{{ sort }}] END, {{ asked }}{{ ", CASE WHEN %s THEN ['fisher_p'] END" % tested if tested }})
{%- endset %}
{{ without_repeats(listed) }}
{%- endmacro %}

{# The threshold, turned so that greater is better. #}
{% macro least_merit(threshold, unsigned, flipped) -%}
CASE WHEN {{ unsigned }} THEN abs({{ threshold }}) WHEN {{ flipped }} THEN -{{ threshold }} ELSE {{ threshold }} END
{%- endmacro %}

{% macro first_among(names, choices) -%}
list_filter({{ names }}, lambda corrsql_name: list_contains({{ choices | literal }}, corrsql_name))[1]
{%- endmacro %}

{# The first of the names that is in a select list. #}
{% macro first_listed(names, columns) -%}
list_intersect({{ lowered(names) }}, string_split(replace({{ columns }}, '"', ''), ', '))[1]
{%- endmacro %}

{# The argument 'auto' is read as 0. #}
{% macro top(top, otherwise_limited, default) -%}
CASE WHEN {{ top }} > 0 THEN {{ top }} WHEN {{ top }} = 0 AND NOT {{ otherwise_limited }} THEN {{ default }} END
{%- endmacro %}
