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

{# A text with a character for each code sorts as the list does, and far quicker. A large code takes two,
   of which the first lies beyond the surrogates, and so after all the single ones. #}
{% macro sort_key(set) -%}
{% if has_wide_characters %}
array_to_string(list_transform({{ set }}, lambda code: CASE WHEN code < 55296 THEN chr(code)
    ELSE chr(57344 + (code >> 15)) || chr(1 + (code & 32767)) END), '')
{%- else %}
{{ set }}
{%- endif %}
{%- endmacro %}

{# The items' names. Needs the one row of `dictionary` in scope. #}
{% macro names(set) %}list_select(dictionary.names, {{ set }}){% endmacro %}

{% macro dictionary(catalogue) %}
SELECT list(name ORDER BY member ASC) AS names FROM {{ catalogue }}
{% endmacro %}
