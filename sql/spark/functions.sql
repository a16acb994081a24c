{# DuckDB's functions and operators in Spark's SQL, wherever sqlglot lacks one or changes its
   meaning. A call is replaced by the macro of its name, whose arguments come translated. #}

{# Lists. Their places count from 1, or backwards from -1, and one past the end holds NULL. #}
{% macro len(list) %}bigint(array_size({{ list }})){% endmacro %}
{% macro list_extract(list, place) %}try_element_at({{ list }}, int({{ place }})){% endmacro %}
{% macro list_slice(list, first, last) -%}
{% set start = "greatest(1, %s)" % _forwards(list, first) %}
{% set length = "array_size(%s)" % list if last == "-1"
    else "greatest(0, %s - %s + 1)" % (_forwards(list, last), start) %}
slice({{ list }}, {{ start }}, {{ length }})
{%- endmacro %}
{% macro _forwards(list, place) %}int(if({{ place }} < 0, array_size({{ list }}) + 1, 0) + {{ place }}){% endmacro %}
{% macro range(one, stop=none, step=1) -%}
{% set start, stop = (0, one) if stop is none else (one, stop) %}
if(
    (({{ stop }}) - ({{ start }})) * ({{ step }}) > 0,
    sequence(bigint({{ start }}), bigint(({{ stop }}) - int(sign({{ step }}))), bigint({{ step }})),
    array()
)
{%- endmacro %}
{% macro list_append(list, item) %}concat({{ list }}, array({{ item }})){% endmacro %}
{% macro list_prepend(item, list) %}concat(array({{ item }}), {{ list }}){% endmacro %}
{% macro list_concat() %}flatten(array_compact(array({{ varargs | join(", ") }}))){% endmacro %}
{% macro list_contains(list, item) %}array_contains({{ list }}, {{ item }}){% endmacro %}
{% macro list_position(list, item) %}nullif(array_position({{ list }}, {{ item }}), 0){% endmacro %}
{% macro list_has_any(one, other) %}arrays_overlap({{ one }}, {{ other }}){% endmacro %}
{% macro list_distinct(list) %}array_distinct(array_compact({{ list }})){% endmacro %}
{% macro list_filter(list, lambda) %}filter({{ list }}, {{ lambda }}){% endmacro %}
{% macro list_select(list, places) %}transform({{ places }}, place -> element_at({{ list }}, place)){% endmacro %}
{% macro list_where(list, wanted) -%}
array_compact(zip_with({{ list }}, {{ wanted }}, (element, is_wanted) -> if(is_wanted, element, NULL)))
{%- endmacro %}
{% macro list_transform(list, lambda) %}transform({{ list }}, {{ lambda }}){% endmacro %}
{% macro list_reduce(list, lambda, first) %}aggregate({{ list }}, {{ first }}, {{ lambda }}){% endmacro %}
{% macro list_sum(list) -%}
aggregate({{ list }}, double(NULL), (so_far, term) -> coalesce(so_far, 0) + term)
{%- endmacro %}
{% macro list_product(list) %}aggregate({{ list }}, 1e0, (so_far, factor) -> so_far * factor){% endmacro %}
{% macro list_sort(list, order="'ASC'", nulls=none) -%}
{{ "array_sort(%s)" % list if nulls else "sort_array(%s, %s)" % (list, "ASC" in order) }}
{%- endmacro %}
{% macro list_reverse_sort(list) %}sort_array({{ list }}, FALSE){% endmacro %}
{% macro row() %}struct({{ varargs | join(", ") }}){% endmacro %}

{# Aggregates. Spark gathers no NULLs, but it does gather a struct that holds one. #}
{% macro fsum(number) %}sum({{ number }}){% endmacro %}
{% macro arg_min(item, key) %}min_by({{ item }}, {{ key }}){% endmacro %}
{% macro list(item) %}collect_list({{ item }}){% endmacro %}
{% macro list_of_distinct(item) %}collect_set(named_struct('item', {{ item }})).item{% endmacro %}
{% macro list_in_order(item, wanted) -%}
sort_array(collect_list(if({{ wanted }}, named_struct('key', struct({{ varargs | join(", ") }}), 'item', {{ item }}),
    NULL))).item
{%- endmacro %}
{% macro max(value, count=none) -%}
{{ "slice(sort_array(collect_list(%s), FALSE), 1, %s)" % (value, count) if count else "max(%s)" % value }}
{%- endmacro %}
{% macro min(value, count=none) -%}
{{ "slice(sort_array(collect_list(%s)), 1, %s)" % (value, count) if count else "min(%s)" % value }}
{%- endmacro %}
{% macro min_by(item, key, count=none) -%}
{{ "slice(%s, 1, %s)" % (list_in_order(item, "TRUE", key), count) if count else "min_by(%s, %s)" % (item, key) }}
{%- endmacro %}

{# A string of bits is an array of 0 and 1, which ends at its last 1. #}
{% macro bitstring_agg(place, first, last) -%}
{% set places = "sort_array(collect_set(int(%s)))" % place %}
flatten(zip_with(
    {{ places }}, slice(concat(array(-1), {{ places }}), 1, array_size({{ places }})),
    (next_one, last_one) -> concat(array_repeat(0Y, next_one - last_one - 1), array(1Y))
))
{%- endmacro %}
{% macro get_bit(bits, place) %}coalesce(get({{ bits }}, int({{ place }})), 0Y){% endmacro %}

{# Numbers #}
{% macro divide(above, below) %}try_divide(double({{ above }}), double({{ below }})){% endmacro %}
{% macro divide_whole(above, below) %}(({{ above }}) DIV ({{ below }})){% endmacro %}
{% macro shift_left(bits, places) %}shiftleft(bigint({{ bits }}), int({{ places }})){% endmacro %}
{% macro shift_right(bits, places) %}shiftright({{ bits }}, int({{ places }})){% endmacro %}
{% macro hash() %}shiftrightunsigned(xxhash64({{ varargs | join(", ") }}), 1){% endmacro %}
{% macro least() %}{{ "least" if varargs | length > 1 }}({{ varargs | join(", ") }}){% endmacro %}
{% macro greatest() %}{{ "greatest" if varargs | length > 1 }}({{ varargs | join(", ") }}){% endmacro %}
{% macro isfinite(number) %}(abs(double({{ number }})) < double('Infinity')){% endmacro %}
{# Stirling's series, taken ten places further on, where it is good to the last digit. #}
{% macro lgamma(number) -%}
transform(array(double({{ number }}) + 10), z ->
    (z - 0.5e0) * ln(z) - z + 0.9189385332046728e0
    + (1e0 / 12 - (1e0 / 360 - (1e0 / 1260 - (1e0 / 1680 - (1e0 / 1188 - 691e0 / 360360 / z / z) / z / z) / z / z) / z
        / z) / z / z) / z
    - ln((z - 1) * (z - 2) * (z - 3) * (z - 4) * (z - 5) * (z - 6) * (z - 7) * (z - 8) * (z - 9) * (z - 10))
)[0]
{%- endmacro %}

{# Text #}
{# The templates format nothing but a whole number, with commas. #}
{% macro format(pattern, number) %}format_number({{ number }}, 0){% endmacro %}
{% macro array_to_string(list, separator) %}array_join(CAST({{ list }} AS ARRAY<STRING>), {{ separator }}){% endmacro %}
{% macro jaro_winkler_similarity(one, other) %}(-levenshtein({{ one }}, {{ other }})){% endmacro %}
{% macro regexp_full_match(text, pattern) %}regexp_like({{ text }}, concat('^(?:', {{ pattern }}, ')\\z')){% endmacro %}

{# Times #}
{% macro epoch_us(time) %}timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01', {{ time }}){% endmacro %}
{% macro make_timestamp(microseconds) -%}
timestampadd(MICROSECOND, {{ microseconds }}, TIMESTAMP_NTZ '1970-01-01')
{%- endmacro %}

{# A saved list, whose type DuckDB names as in '"VARCHAR[][]"'. #}
{% macro from_json(text, type) -%}
{% set depth, element = type.count("[]"), type.strip("'\"\\[]") | replace("VARCHAR", "STRING") %}
from_json({{ text }}, '{{ "ARRAY<" * depth }}{{ element }}{{ ">" * depth }}')
{%- endmacro %}
