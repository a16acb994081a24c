{#
The upper tail of the χ² distribution, as one self-contained expression.

    {% from "inference/chi_square.sql" import chi_square_tail %}
    SELECT {{ chi_square_tail("statistic", "strata - 1") }}, {{ chi_square_tail("statistic", 1) }}

The arguments are SQL text and are repeated many times, so pass column names. The degrees of
freedom are whole. The result is NULL where the statistic is NULL or NaN, or df is under 1.
#}
{% macro chi_square_tail(statistic, df) %}
{% set half = "(CAST(" ~ statistic ~ " AS DOUBLE) / 2)" %}
CASE
    WHEN {{ half }} IS NULL OR isnan({{ half }}) OR NOT coalesce(({{ df }}) >= 1, FALSE) THEN NULL
    WHEN {{ half }} <= 0 THEN 1e0
    WHEN {{ half }} > 1e15 THEN 0e0
{% if df == 1 %}
    ELSE least(1e0, {{ _erfc_of_root(half) }})
{% else %}
    ELSE least(
        1e0,
        CASE WHEN ({{ df }}) % 2 = 1 THEN {{ _erfc_of_root(half) }} ELSE 0e0 END
        + coalesce({{ _poisson_terms(half, "CAST(" ~ df ~ " AS BIGINT)") }}, 0e0)
    )
{% endif %}
END
{%- endmacro %}

{#
erfc(√x), by the midpoint rule with step 1/2 on its integral over e^(-t²) / (x + t²), plus the
residue of the pole. Every term is positive, so the far tail keeps its relative precision.
#}
{% macro _erfc_of_root(x) %}
(
            sqrt({{ x }}) * exp(-{{ x }}) / pi() * (
{% for step in range(12) %}
{% set square = ((step + 0.5) / 2) ** 2 %}
                {{ "+ " if step }}exp(-{{ square | literal }}) / ({{ x }} + {{ square | literal }})
{% endfor %}
            )
            + CASE WHEN {{ x }} < 39 THEN 2 / (1 + exp(4 * pi() * sqrt({{ x }}))) ELSE 0e0 END
        )
{%- endmacro %}

{#
The sum of x^k e^(-x) / Γ(k + 1) over k = df/2 - 1, df/2 - 2, ... down to 0 or 1/2. Only the
terms within eight standard deviations of the largest can change a double.
#}
{% macro _poisson_terms(x, df) %}
{% set peak = "least(" ~ df ~ " // 2, " ~ x ~ ")" %}
{% set reach = "(8 * sqrt(" ~ peak ~ ") + 16)" %}
list_sum(list_transform(
            range(
                {{ df }} % 2 + 2 * CAST(greatest(0, {{ peak }} - {{ reach }}) AS BIGINT),
                least({{ df }} - 1, 2 * CAST({{ peak }} + {{ reach }} AS BIGINT)),
                2
            ),
            lambda twice_k: exp(twice_k / 2e0 * ln({{ x }}) - {{ x }} - lgamma(twice_k / 2e0 + 1))
        ))
{%- endmacro %}

{# The log of the tail with one degree of freedom. It is at most 6% too high, and never underflows. #}
{% macro log_tail(statistic) -%}
(-{{ statistic }} / 2 - ln(sqrt(pi() * {{ statistic }} / 8) + sqrt(pi() * {{ statistic }} / 8 + 1)))
{%- endmacro %}
