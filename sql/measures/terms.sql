{# The terms in which the formulas are written, as DOUBLE expressions over a row's columns.

   A 2x2 table has count, lhs_count, rhs_count and n. An itemset (`of_itemset`) has count, n,
   log_ep, chance, scale, least_count, greatest_count and any_count.

   tp is seen / scale and ep is chance / scale, all three whole numbers. So independence gives
   exactly 0, and equal scores come out equal to the last bit. #}
{% set count = "CAST(count AS DOUBLE)" %}
{% set n = "CAST(n AS DOUBLE)" %}
{% set lhs = "CAST(least_count AS DOUBLE)" if of_itemset else "CAST(lhs_count AS DOUBLE)" %}
{% set rhs = "CAST(greatest_count AS DOUBLE)" if of_itemset else "CAST(rhs_count AS DOUBLE)" %}

{% set f11 = count %}
{% set f10 = "(%s - %s)" % (lhs, count) %}
{% set f01 = "(%s - %s)" % (rhs, count) %}
{% set f00 = "(%s + %s - (%s + %s))" % (n, count, lhs, rhs) %}
{% set not_lhs = "(%s - %s)" % (n, lhs) %}
{% set not_rhs = "(%s - %s)" % (n, rhs) %}

{% set scale = "scale" if of_itemset else "(%s * n)" % n %}
{% set seen = "(count * (scale / n))" if of_itemset else "(%s * n)" % count %}
{% set chance = "chance" if of_itemset else "(%s * %s)" % (lhs, rhs) %}
{% set excess = "(%s - %s)" % (seen, chance) %}
{% set half_a_basket = "(0.5e0 * (scale / n))" if of_itemset else "(0.5e0 * n)" %}
{% set correction = half_a_basket if cc is none else "(%s * %s)" % (scale, cc | literal) %}

{% set least = "least_count" if of_itemset else "least(lhs_count, rhs_count)" %}
{% set greatest = "greatest_count" if of_itemset else "greatest(lhs_count, rhs_count)" %}
{% set any = "any_count" if of_itemset else "(%s + %s - %s)" % (lhs, rhs, count) %}
