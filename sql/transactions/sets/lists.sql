{# Itemsets as lists of item codes. masks.sql has the same macros for small catalogues.
   A `member` is one item in the form that these macros take. A list is sorted once it is tidied. #}
{% set are_integers = false %}
{% macro member(code) %}CAST({{ code }} AS INTEGER){% endmacro %}
{% macro empty() %}CAST([] AS INTEGER[]){% endmacro %}
{% macro gather(member) %}list({{ member }}){% endmacro %}
{% macro add(set, member) %}list_append({{ set }}, {{ member }}){% endmacro %}
{% macro remove(set, member) %}list_filter({{ set }}, lambda kept: kept <> {{ member }}){% endmacro %}
{% macro union(one, other) %}list_concat({{ one }}, {{ other }}){% endmacro %}
{% macro minus(one, other) %}list_filter({{ one }}, lambda kept: NOT list_contains({{ other }}, kept)){% endmacro %}
{% macro common(one, other) %}list_filter({{ one }}, lambda kept: list_contains({{ other }}, kept)){% endmacro %}
{% macro first(set) %}{{ set }}[1]{% endmacro %}
{% macro rest(set) %}{{ set }}[2:]{% endmacro %}
{% macro tidy(set) %}list_sort({{ set }}, 'ASC'){% endmacro %}
{% macro length(set) %}len({{ set }}){% endmacro %}
{% macro holds(set, subset) %}len({{ minus(subset, set) }}) = 0{% endmacro %}
{% macro members(set) %}{{ set }}{% endmacro %}
{% macro sort_key(set) %}{{ set }}{% endmacro %}

{# The items' names. Needs the one row of `dictionary` in scope. #}
{% macro names(set) %}list_transform({{ set }}, lambda code: dictionary.names[code]){% endmacro %}

{% macro dictionary(catalogue) %}
SELECT list(name ORDER BY member ASC) AS names FROM {{ catalogue }}
{% endmacro %}
