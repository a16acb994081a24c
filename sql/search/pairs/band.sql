{# Items fall in bands by their mentions, which double from one band to the next. #}
{% macro band(mentions) %}CAST(floor(log2({{ mentions }} + 0.5e0)) AS INTEGER){% endmacro %}
