{# The natural log of Fisher's one-sided p: the chance of `a` or more in the table (a, b, c, d).

   One expression, with no subquery. It sums the tail that leads away from the mean, whose terms
   fall at once, and stops where they no longer change a DOUBLE. A lambda over a list of one
   element names a value; the names are prefixed so as not to capture a macro's arguments. #}
{% macro log_tail(a, b, c, d) %}
list_transform(
    [CASE
        WHEN {{ a }} * {{ d }} >= {{ b }} * {{ c }} OR {{ a }} * {{ d }} = 0
        THEN {'a': {{ a }}, 'b': {{ b }}, 'c': {{ c }}, 'd': {{ d }}, 'other_tail': FALSE}
        ELSE {'a': {{ b }} + 1, 'b': {{ a }} - 1, 'c': {{ d }} - 1, 'd': {{ c }} + 1, 'other_tail': TRUE}
    END],
    lambda corrsql_table: CASE
        WHEN {{ cell("a") }} * {{ cell("d") }} = 0 THEN 0
        WHEN {{ cell("other_tail") }} THEN ln(1 - exp({{ log_falling_tail() }}))
        WHEN {{ cell("d") }} > 0 THEN least({{ log_falling_tail() }}, 0)
    END
)[1]
{% endmacro %}

{% macro cell(name) %}corrsql_table['{{ name }}']{% endmacro %}

{% macro log_falling_tail() %}
{% set a, b, c, d = cell("a"), cell("b"), cell("c"), cell("d") %}
{{ log_pmf(a, b, c, d) }} + {{ log_tail_over_pmf(a, b, c, d) }}
{% endmacro %}

{# The chance of just this table. Paired so that a table and its transpose give the same bits. #}
{% macro log_pmf(a, b, c, d) %}
(lgamma({{ a }} + {{ b }} + 1) + lgamma({{ c }} + {{ d }} + 1))
+ (lgamma({{ a }} + {{ c }} + 1) + lgamma({{ b }} + {{ d }} + 1))
- lgamma({{ a }} + {{ b }} + {{ c }} + {{ d }} + 1)
- (lgamma({{ a }} + 1) + lgamma({{ d }} + 1))
- (lgamma({{ b }} + 1) + lgamma({{ c }} + 1))
{% endmacro %}

{# Horner's rule over each term's ratio to the one before, from the far end inwards. #}
{% macro log_tail_over_pmf(a, b, c, d) %}
ln(list_reduce(
    list_transform(
        range(CAST(least(
            {{ b }},
            {{ c }},
            1 + 33 / ln(({{ a }} + 1) * ({{ d }} + 1) / greatest({{ b }} * {{ c }}, 0.5e0)),
            20 + 8 / sqrt((1 / ({{ a }} + 1) + 1 / ({{ d }} + 1)) + (1 / ({{ b }} + 1) + 1 / ({{ c }} + 1)))
        ) AS BIGINT), -1, -1),
        lambda corrsql_step: ({{ b }} - corrsql_step) * ({{ c }} - corrsql_step)
            / (({{ a }} + 1 + corrsql_step) * ({{ d }} + 1 + corrsql_step))
    ),
    lambda corrsql_sum, corrsql_ratio: 1 + corrsql_sum * corrsql_ratio,
    CAST(0 AS DOUBLE)
))
{% endmacro %}
