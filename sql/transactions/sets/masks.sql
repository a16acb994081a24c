{# Itemsets as integers with one bit for each of `size` items, the first name on the highest bit.
   lists.sql has the same macros for any catalogue. #}
{% set are_integers = true %}
{% set type = "BIGINT" if size <= 62 else "HUGEINT" %}
{% set bytes = range((size + 7) // 8 or 1) | reverse | list %}
{% macro member(code) %}(CAST(1 AS {{ type }}) << ({{ size }} - {{ code }})){% endmacro %}
{% macro empty() %}CAST(0 AS {{ type }}){% endmacro %}
{% macro gather(member) %}bit_or({{ member }}){% endmacro %}
{% macro add(set, member) %}({{ set }} | {{ member }}){% endmacro %}
{% macro remove(set, member) %}xor({{ set }}, {{ member }}){% endmacro %}
{% macro union(one, other) %}({{ one }} | {{ other }}){% endmacro %}
{% macro minus(one, other) %}({{ one }} & ~{{ other }}){% endmacro %}
{% macro common(one, other) %}({{ one }} & {{ other }}){% endmacro %}
{% macro first(set) %}({{ set }} & -{{ set }}){% endmacro %}
{% macro rest(set) %}({{ set }} & ({{ set }} - 1)){% endmacro %}
{% macro tidy(set) %}{{ set }}{% endmacro %}
{% macro length(set) %}CAST(bit_count({{ set }}) AS BIGINT){% endmacro %}
{% macro holds(set, subset) %}(({{ set }} & {{ subset }}) = {{ subset }}){% endmacro %}

{# The set's place among all sets, when they are sorted as lists of names. #}
{% macro sort_key(set) %}(bit_count({{ set }}) - {{ set }} - {{ first(set) }}){% endmacro %}

{# These two look each byte up, and need the one row of `dictionary` in scope. #}
{% macro members(set) %}{{ looked_up("members", set) }}{% endmacro %}
{% macro names(set) %}{{ looked_up("names", set) }}{% endmacro %}

{% macro looked_up(what, set) -%}
flatten([
{% for byte in bytes %}
        dictionary.{{ what }}_{{ byte }}[CAST(({{ set }} >> {{ 8 * byte }}) & 255 AS INTEGER)
            + 1]{{ "," if not loop.last }}
{% endfor %}
    ])
{%- endmacro %}

{% macro dictionary(catalogue) %}
WITH catalogue AS (
    SELECT list({'name': name, 'member': member} ORDER BY member DESC) AS entries FROM {{ catalogue }}
),
pieces AS (
    SELECT list_transform([{{ bytes | reverse | join(", ") }}], lambda byte: list_transform(
        range(256), lambda bits: list_filter(
            entries[-8 * byte - 8:-8 * byte - 1], lambda entry: (entry.member >> (8 * byte)) & bits <> 0
        )
    )) AS pieces
    FROM catalogue
)
SELECT
{% for byte in bytes %}
    list_transform(pieces[{{ byte + 1 }}],
        lambda piece: list_transform(piece, lambda entry: entry.name)) AS names_{{ byte }},
    list_transform(pieces[{{ byte + 1 }}],
        lambda piece: list_transform(piece, lambda entry: entry.member)) AS members_{{ byte }}{{ "," if not loop.last }}
{% endfor %}
FROM pieces
{% endmacro %}
