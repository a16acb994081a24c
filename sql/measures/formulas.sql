{# Every measure, as one self-contained expression. corrsql/measures/registry.py describes them.
   A symmetric measure only ever adds or multiplies its two sides, so mirror images tie exactly. #}
{% import "inference/corrections.sql" as corrections %}
{% from "measures/arithmetic.sql" import infinity, log_ratio, ratio, share, times_log, times_log_ratio %}
{% from "measures/fisher.sql" import log_tail %}
{% from "measures/terms.sql" import
    count, n, lhs, rhs, not_lhs, not_rhs, f11, f10, f01, f00,
    seen, chance, scale, excess, correction, least, greatest, any
    with context
%}

{# Measures of any itemset #}

{% macro expected() %}{{ share(chance, scale ~ " / n") }}{% endmacro %}

{% macro support() %}{{ share(count, "n") }}{% endmacro %}

{% macro any_confidence() %}{{ share(count, least) }}{% endmacro %}

{% macro all_confidence() %}{{ share(count, greatest) }}{% endmacro %}

{% macro bond() %}{{ share(count, any) }}{% endmacro %}

{% macro lift() %}{{ ratio(seen, chance) }}{% endmacro %}

{% macro leverage() %}{{ share(excess, scale) }}{% endmacro %}

{% macro probability_ratio() %}
{% if of_itemset %}
{# A long itemset's expected probability, ep, can be too small for a DOUBLE. #}
CASE WHEN chance > 1e-290 THEN {{ log_ratio(seen, chance) }} ELSE {{ log_ratio(count, n) }} - log_ep END
{% else %}
{{ log_ratio(seen, chance) }}
{% endif %}
{% endmacro %}

{% macro signed_square_over(below) %}
(sign({{ excess }}) * {{ n }} * abs({{ leverage() }}) * {{ ratio("abs" ~ excess, below) }})
{% endmacro %}

{% macro simplified_chi_square() %}{{ signed_square_over(chance) }}{% endmacro %}

{% macro scwcc() %}{{ signed_square_over(chance ~ " + " ~ correction) }}{% endmacro %}

{% macro scws() %}({{ support() }} * {{ simplified_chi_square() }} + 0){% endmacro %}

{% macro likelihood_ratio() %}
(sign({{ excess }}) * abs(
    {{ times_log(count, probability_ratio()) if of_itemset else times_log_ratio("count", seen, chance) }}
    + {{ times_log_ratio("(n - count)", scale ~ " - " ~ seen, scale ~ " - " ~ chance) }}
))
{% endmacro %}

{% macro bcpnn() %}{{ log_ratio(seen ~ " + " ~ correction, chance ~ " + " ~ correction) }}{% endmacro %}

{% macro ic() %}({{ bcpnn() }} / ln(2)){% endmacro %}

{% macro noren() %}3.3e0 * pow({{ count }} + 0.5e0, -0.5e0) - 2 * pow({{ count }} + 0.5e0, -1.5e0){% endmacro %}

{% macro ic025() %}({{ ic() }} - {{ noren() }}){% endmacro %}

{% macro is_measure() %}sqrt({{ ratio("%s * %s" % (seen, count), chance ~ " * n") }}){% endmacro %}

{% macro two_way_support() %}{{ share(times_log(count, probability_ratio()), "n") }}{% endmacro %}

{# Measures of a 2x2 table #}

{% set margins = "((%s * %s) * (%s * %s))" % (lhs, not_lhs, rhs, not_rhs) %}

{% macro confidence() %}{{ share(count, lhs) }}{% endmacro %}

{% macro phi() %}{{ share(excess, "sqrt" ~ margins) }}{% endmacro %}

{% macro relative_risk() %}{{ ratio(f11 ~ " * " ~ not_lhs, f01 ~ " * " ~ lhs) }}{% endmacro %}

{% macro odds_ratio() %}{{ ratio(f11 ~ " * " ~ f00, f10 ~ " * " ~ f01) }}{% endmacro %}

{% macro conviction() %}{{ ratio(lhs ~ " * " ~ not_rhs, f10 ~ " * n") }}{% endmacro %}

{% macro added_value() %}{{ share(excess, lhs ~ " * n") }}{% endmacro %}

{% macro certainty() %}{{ share(excess, lhs ~ " * " ~ not_rhs) }}{% endmacro %}

{% macro zhang() %}
{{ share(excess, "greatest(%s * %s, %s * %s)" % (f11, not_lhs, f01, lhs)) }}
{% endmacro %}

{% macro kulczynski() %}{{ share("%s * (%s + %s)" % (count, lhs, rhs), "2 * " ~ chance) }}{% endmacro %}

{% macro chi_square() %}{{ share("%s * %s * n" % (excess, excess), margins) }}{% endmacro %}

{% macro chi_square_yates() %}
{{ share("pow(abs%s - least(abs%s, %s / 2), 2) * n" % (excess, excess, n), margins) }}
{% endmacro %}

{% macro surprise(cell, row, column) %}
{{ times_log(cell, "ln(%s * n / (%s * %s))" % (cell, row, column)) }}
{% endmacro %}

{% macro g_test() %}
(2 * abs(
    ({{ surprise(f11, lhs, rhs) }} + {{ surprise(f00, not_lhs, not_rhs) }})
    + ({{ surprise(f10, lhs, not_rhs) }} + {{ surprise(f01, not_lhs, rhs) }})
))
{% endmacro %}

{% macro log_fisher_p() %}
{{ log_tail(f10, f11, f00, f01) if negative else log_tail(f11, f10, f01, f00) }}
{% endmacro %}

{% macro fisher_p() %}exp({{ log_fisher_p() }}){% endmacro %}

{# Wald's 95% limits. An estimate of 0 or infinity is its own limit on that side, and has `otherwise` on
   the other. #}
{% macro wald(estimate, variance, side, otherwise="NULL") %}
CASE {{ estimate }}
    WHEN 0 THEN {{ "0" if side == "-" else otherwise }}
    WHEN {{ infinity }} THEN {{ infinity if side == "+" else otherwise }}
    ELSE {{ limit(estimate, variance, side) }}
END
{% endmacro %}

{% macro limit(estimate, variance, side) -%}
{{ estimate }} * exp({{ side }}{{ corrections.z }} * sqrt({{ variance }}))
{%- endmacro %}

{# Where a cell is 0, Haldane and Anscombe add half a basket to each. #}
{% set h11, h10, h01, h00 = "(%s + 0.5e0)" % f11, "(%s + 0.5e0)" % f10, "(%s + 0.5e0)" % f01, "(%s + 0.5e0)" % f00 %}

{% macro odds_variance(a, b, c, d) -%}
{{ share(a ~ " + " ~ d, a ~ " * " ~ d) }} + {{ share(b ~ " + " ~ c, b ~ " * " ~ c) }}
{%- endmacro %}

{% macro odds_limit(side) %}
{% set odds = "(%s * %s / (%s * %s))" % (h11, h00, h10, h01) %}
{{ wald(odds_ratio(), odds_variance(f11, f10, f01, f00), side, limit(odds, odds_variance(h11, h10, h01, h00), side)) }}
{% endmacro %}

{% macro risk_limit(side) %}
{% set variance = share(f10, f11 ~ " * " ~ lhs) ~ " + " ~ share(f00, f01 ~ " * " ~ not_lhs) %}
{% set risk = "(%s * (%s + 1) / (%s * (%s + 1)))" % (h11, not_lhs, h01, lhs) %}
{% set with_halves = "%s / (%s * (%s + 1)) + %s / (%s * (%s + 1))" % (h10, h11, lhs, h00, h01, not_lhs) %}
{{ wald(relative_risk(), variance, side, limit(risk, with_halves, side)) }}
{% endmacro %}

{% macro odds_ratio_low() %}{{ odds_limit("-") }}{% endmacro %}

{% macro odds_ratio_high() %}{{ odds_limit("+") }}{% endmacro %}

{% macro relative_risk_low() %}{{ risk_limit("-") }}{% endmacro %}

{% macro relative_risk_high() %}{{ risk_limit("+") }}{% endmacro %}

{# Measures of drug safety, from the columns that measures/signals.sql adds #}

{% macro stratified_ic025() %}
{% set added = "0.5e0" if cc is none else "n * " ~ cc | literal %}
({{ log_ratio(count ~ " + " ~ added, "corrsql_expected + " ~ added) }} / ln(2) - {{ noren() }})
{% endmacro %}

{% macro ebgm() %}corrsql_ebgm{% endmacro %}

{% macro eb05() %}corrsql_eb05{% endmacro %}

{% macro eb95() %}corrsql_eb95{% endmacro %}
