{# Fisher's exact test of a rule or a pair, one-sided, corrected for all that was searched. #}
{% import "inference/corrections.sql" as corrections %}
{% from "measures/fisher.sql" import log_pmf, log_tail, log_tail_over_pmf %}
{% set a, b, c, d = "corrsql_a", "corrsql_b", "corrsql_c", "corrsql_d" %}
{# A p-value that equals its level must not be lost to the rounding of lgamma. #}
{% set slack = "(1 + 1e-10)" %}

{# Out: the rows, with what a test needs besides their counts: the log of the level that each must
   beat after Bonferroni's correction, and n with the `unrecorded` empty baskets. #}
{% macro with_levels(counts, hypotheses, length, unrecorded) %}
SELECT counts.*, {{ corrections.log_level("tables", "share_of_alpha") }} AS corrsql_log_level,
    {{ "coalesce(unrecorded.n, counts.n)" if unrecorded else "counts.n" }} AS corrsql_n
FROM {{ counts }} AS counts
LEFT JOIN {{ hypotheses }} AS hypotheses ON hypotheses.grp = counts.grp AND hypotheses.length = {{ length }}
{% if unrecorded %}
LEFT JOIN {{ unrecorded }} AS unrecorded ON unrecorded.family = counts.grp
{% endif %}
{% endmacro %}

{# Out: the rows, with the four cells of their tables, arranged so that a large first cell is the
   evidence sought. If they are `clustered`, each cell is divided by the design effect (Rao and Scott, 1981).
   Fisher's test needs whole numbers, and the two cells that count against the rule are rounded up. #}
{% macro cells(rows, negative=false, clustered=false, count="count", lhs="lhs_count", rhs="rhs_count") %}
{% set both, only_lhs, only_rhs = count, "%s - %s" % (lhs, count), "%s - %s" % (rhs, count) %}
{% set neither = "corrsql_n + %s - %s - %s" % (count, lhs, rhs) %}
{% set layout = [
    (a, "round", both, only_lhs), (b, "ceil", only_lhs, both),
    (c, "ceil", only_rhs, neither), (d, "round", neither, only_rhs),
] %}
(SELECT *
{% for name, rounded, if_positive, if_negative in layout %}
    {% set cell = "CAST(%s AS DOUBLE)" % (if_negative if negative else if_positive) %}
    , {{ "%s(%s / corrsql_design_effect)" % (rounded, cell) if clustered else cell }} AS {{ name }}
{% endfor %}
FROM {{ rows }})
{% endmacro %}

{# In: rows with their cells. Out: the rows, and whether each is `significant` at a level. The exact tail is
   slow, and bounds on p settle most rows. Chernoff's bound is above p. Below it are the probability of the
   table itself, and a bound from χ², which is at least half of G². #}
{% macro beating(cells, log_level="corrsql_log_level") %}
{% set n, expected = "(%s + %s + %s + %s)" % (a, b, c, d), "((%s + %s) * (%s + %s))" % (a, b, a, c) %}
SELECT * EXCLUDE ({{ a }}, {{ b }}, {{ c }}, {{ d }}, corrsql_log_p), coalesce(CASE
    WHEN corrsql_log_p > {{ log_level }} + ln({{ slack }}) THEN FALSE
    WHEN corrsql_log_p - ln(1 - {{ b }} * {{ c }} / (({{ a }} + 1) * ({{ d }} + 1))) <= {{ log_level }} THEN TRUE
    ELSE corrsql_log_p + {{ log_tail_over_pmf(a, b, c, d) | trim }} <= {{ log_level }} + ln({{ slack }})
END, FALSE) AS significant
FROM (
    SELECT *, CASE
        WHEN {{ a }} * {{ d }} <= {{ b }} * {{ c }} THEN 1
        WHEN {{ a }} * ln({{ a }} * {{ n }} / {{ expected }}) - {{ a }} + {{ expected }} / {{ n }} > -({{ log_level }})
            THEN -1e300
        WHEN {{ n }} * ({{ a }} * {{ d }} - {{ b }} * {{ c }}) * ({{ a }} * {{ d }} - {{ b }} * {{ c }})
            / ({{ expected }} * ({{ c }} + {{ d }}) * ({{ b }} + {{ d }}))
            + ln({{ n }}) / 2 < -({{ log_level }}) THEN 1
        ELSE {{ log_pmf(a, b, c, d) | trim }}
    END AS corrsql_log_p
    FROM {{ cells }} AS cells
) AS bounded
{% endmacro %}

{# Out: the rows with `significant`, and with a clustering of 1 unless they have their own. #}
{% macro marked(rows, negative, clustered) %}
SELECT *{{ ", 1e0 AS corrsql_design_effect" if not clustered }}
FROM ({{ beating(cells(rows, negative, clustered)) }}) AS marked
{% endmacro %}

{# The same for itemsets with their margins, against the independence of all their items. A pair has Fisher's
   test. Among the baskets of a longer set's rarest item, its count is no more spread than a binomial's. #}
{% macro marked_itemsets(rows) %}
{% set trials, chance = "CAST(least_count AS DOUBLE)", "corrsql_chance" %}
SELECT * EXCLUDE (significant, corrsql_chance), CASE
    WHEN length = 2 THEN significant
    WHEN count <= {{ trials }} * {{ chance }} THEN FALSE
    ELSE lgamma({{ trials }} + 1) - lgamma(count + 1e0) - lgamma({{ trials }} - count + 1)
        + count * (log_ep - ln({{ trials }} / n)) + ({{ trials }} - count) * ln(1 - {{ chance }})
        - ln(1 - ({{ trials }} - count) * {{ chance }} / ((count + 1) * (1 - {{ chance }}))) <= corrsql_log_level
END AS significant
FROM (
    SELECT *, exp(log_ep - ln({{ trials }} / n)) AS corrsql_chance
    FROM ({{ beating(cells(rows, count="CASE WHEN length = 2 THEN count ELSE 0 END", lhs="least_count",
        rhs="CASE WHEN length = 2 THEN greatest_count ELSE 0 END")) }}) AS pairs
) AS chances
{% endmacro %}

{# Out: the rows that are significant at `alpha` after the `correction`, with corrected_p. A table that the
   search did not reach counts as having p = 1. #}
{% macro kept(counts, hypotheses, length, negative, clustered, alpha, correction) %}
{% set limit = "(%s * %s)" % (alpha | literal, slack) %}
{% set stepwise = correction == "holm" or correction == "bh" %}
WITH sized AS MATERIALIZED (
    SELECT *{{ " EXCLUDE (corrected_p)" if clustered }}, {{ length }} AS length
    FROM {{ cells(counts, negative, clustered) }} AS cells
),
-- The highest p that the correction could let through, which it would if every row were significant.
families AS (
    SELECT grp, length, tables, share_of_alpha,
        {{ limit }} * {{ corrections.most_lenient(correction, "found", "tables", "share_of_alpha") }} AS highest_p
    FROM {{ hypotheses }} AS hypotheses
    JOIN (SELECT grp, length, count(*) AS found FROM sized GROUP BY grp, length) AS sizes USING (grp, length)
),
-- p is at least the chance of this very table, which a quick power bounds from below. Most rows stop here.
counted AS MATERIALIZED (
    SELECT * REPLACE (least({{ a }}, {{ d }}) AS {{ a }}, least({{ b }}, {{ c }}) AS {{ b }},
        greatest({{ b }}, {{ c }}) AS {{ c }}, greatest({{ a }}, {{ d }}) AS {{ d }})
    FROM sized
    JOIN families USING (grp, length)
    WHERE pow((greatest({{ b }}, {{ c }}) + 1) / greatest({{ a }} + {{ b }} + {{ c }} + {{ d }}, 1),
        least({{ a }}, {{ d }})) <= highest_p
),
-- The test is slow, and many rows have the same table, or its transpose.
tested AS MATERIALIZED (
    SELECT *, {{ log_tail(a, b, c, d) | trim }} AS log_p
    FROM (SELECT DISTINCT {{ a }}, {{ b }}, {{ c }}, {{ d }} FROM counted) AS tables
),
ranked AS (
    SELECT *,
        -- A rule and its mirror image are one test, and take one place.
{% if stepwise %}
        dense_rank() OVER (PARTITION BY grp, length ORDER BY log_p ASC, least(lhs, rhs) ASC, greatest(lhs, rhs) ASC)
{% else %}
        0
{% endif %}
        AS place
    FROM counted
    JOIN tested USING ({{ a }}, {{ b }}, {{ c }}, {{ d }})
    WHERE exp(log_p) <= highest_p
),
corrected AS (
    SELECT *, {{ corrections.corrected_p(correction, "log_p", "place", "tables", "share_of_alpha", "grp, length") }}
        AS corrected_p
    FROM ranked
)
SELECT * EXCLUDE (length, log_p, tables, share_of_alpha, highest_p, place, {{ a }}, {{ b }}, {{ c }}, {{ d }})
FROM corrected
WHERE corrected_p <= {{ limit }}
{% endmacro %}

{# Webb's productive rules: each item of a side must tell something about the other side, among the baskets
   that hold the rest of its own. Without the `edges` of the lattice, only the rule's own test is made. #}
{% macro productive(rules, edges, clustered, log_level) %}
{% set carried = "lhs, rhs, count, corrsql_log_level" ~ (", corrsql_design_effect" if clustered else "") %}
{% if edges %}
{% set tables %}
(SELECT {{ carried }}, lhs_count, rhs_count, corrsql_n FROM {{ rules }}
UNION ALL
SELECT {{ carried }}, side.whole_count, rest.rest_count, side.rest_count
FROM (SELECT *, unnest([lhs, rhs]) AS corrsql_side, unnest([lhs_length, rhs_length]) AS corrsql_length
    FROM {{ rules }}) AS rules
JOIN {{ edges }} AS side ON side.whole = corrsql_side AND corrsql_length > 1
JOIN {{ edges }} AS rest ON rest.whole = rules.itemset AND rest.member = side.member)
{% endset %}
SELECT *
FROM {{ rules }} AS rules
ANTI JOIN (
    SELECT lhs, rhs FROM ({{ beating(cells(tables, false, clustered), log_level) }}) AS tests WHERE NOT significant
) AS failed USING (lhs, rhs)
{% else %}
SELECT * EXCLUDE (significant) FROM ({{ beating(cells(rules, false, clustered), log_level) }}) AS tests
WHERE significant
{% endif %}
{% endmacro %}

{% macro count(rows) %}
SELECT count(*) FILTER (WHERE significant) FROM {{ rows }}
{% endmacro %}
