{# Arithmetic that is the same on every engine: x/0 is infinite, 0/0 is NULL and 0·ln 0 is 0. #}
{% set infinity = "CAST('Infinity' AS DOUBLE)" %}

{# For a numerator that is 0 whenever the denominator is. #}
{% macro share(part, whole) %}
(({{ part }}) / nullif({{ whole }}, 0))
{% endmacro %}

{# For a numerator that is never negative. #}
{% macro ratio(above, below) %}
CASE
    WHEN {{ below }} > 0 THEN ({{ above }}) / ({{ below }})
    WHEN {{ above }} > {{ below }} THEN {{ infinity }}
END
{% endmacro %}

{% macro log_ratio(above, below) %}
CASE
    WHEN {{ above }} > 0 AND {{ below }} > 0 THEN ln(({{ above }}) / ({{ below }}))
    WHEN {{ above }} > {{ below }} THEN {{ infinity }}
    WHEN {{ above }} < {{ below }} THEN -{{ infinity }}
END
{% endmacro %}

{% macro times_log(weight, logarithm) %}
CASE WHEN {{ weight }} = 0 THEN 0 ELSE {{ weight }} * {{ logarithm }} END
{% endmacro %}

{# The same of a log_ratio, for a weight that has the sign of what is `above`. #}
{% macro times_log_ratio(weight, above, below) %}
CASE
    WHEN {{ weight }} <= 0 THEN 0
    WHEN {{ below }} <= 0 THEN {{ infinity }}
    ELSE {{ weight }} * ln(({{ above }}) / ({{ below }}))
END
{% endmacro %}
