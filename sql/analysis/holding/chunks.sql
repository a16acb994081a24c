{# A chunk is a word's number. It lies in one stratum, and in one plane: a basket of weight 5
   stands in planes 0 and 2, whose bits count 1 and 4. #}
{% macro chunk(stratum, plane, word) %}(CAST({{ stratum }} AS BIGINT) << 32) + ({{ word }} << 6) + {{ plane }}{% endmacro %}
{% macro stratum(chunk) %}CAST({{ chunk }} >> 32 AS INTEGER){% endmacro %}
{% macro weight(chunk) %}(CAST(1 AS BIGINT) << ({{ chunk }} & 63)){% endmacro %}
