{# The level of every test and interval, and the corrections for many tests. Each macro is an expression. #}
{% set alpha = 0.05 %}
{% set level = alpha ~ "e0" %}
{# The normal quantile of a two-sided interval at that level. #}
{% set z = "1.959963984540054e0" %}

{# Bonferroni: the p of one among so many tests. #}
{% macro bonferroni(p, tests) %}least(1e0, {{ tests }} * {{ p }}){% endmacro %}

{# The same as the log of the level that each test must beat, if they have this share of alpha between them.
   The levels of a large search are so low that their p-values would underflow. #}
{% macro log_level(tests, share=1) %}ln({{ level }} * {{ share }} / greatest({{ tests }}, 1)){% endmacro %}

{# The corrected p of the test in this `place`, from the least p, among so many `tests` of a `family`.
   Holm's (1979) steps down from the least p, and Benjamini and Hochberg's (1995) up from the greatest. #}
{% macro corrected_p(correction, log_p, place, tests, share, family) -%}
{% set bonferroni_p = "exp(%s + ln(%s / %s))" % (log_p, tests, share) %}
least(1,
{% if correction == "holm" %}
    max({{ bonferroni_p }} * ({{ tests }} - {{ place }} + 1) / {{ tests }})
        OVER (PARTITION BY {{ family }} ORDER BY {{ log_p }} ASC)
{% elif correction == "bh" %}
    min({{ bonferroni_p }} / {{ place }}) OVER (PARTITION BY {{ family }} ORDER BY {{ log_p }} DESC)
{% else %}
    {{ bonferroni_p if correction == "bonferroni" else "exp(%s)" % log_p }}
{% endif %}
)
{%- endmacro %}

{# As a share of the level, the highest p that could pass the correction, even if all those `found` did. #}
{% macro most_lenient(correction, found, tests, share) -%}
least(1,
{% if correction == "holm" %}
    {{ share }} / greatest({{ tests }} - {{ found }} + 1, 1)
{% elif correction == "bh" %}
    {{ share }} * {{ found }} / {{ tests }}
{% else %}
    {{ "%s / %s" % (share, tests) if correction == "bonferroni" else 1 }}
{% endif %}
)
{%- endmacro %}

{# Kish's design effect, as an aggregate over each customer's `count` of the baskets in question. A customer's
   baskets are alike, so the variance of their total is this many times that of independent baskets. #}
{% macro design_effect(count) %}sum({{ count }} * {{ count }}) / sum({{ count }}){% endmacro %}
