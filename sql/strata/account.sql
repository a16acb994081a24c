{# A rule's estimate by all causes together: its `base` estimate among baskets of like size (estimates.sql), with the
   expected count multiplied by the factor of each further cause (factors.sql) and of a third item. #}
{% set of_itemset, cc = false, none %}
{% import "measures/formulas.sql" as formulas with context %}
{% from "inference/chi_square.sql" import log_tail %}
{% from "inference/mantel_haenszel.sql" import table_deviance %}
{% from "strata/causes.sql" import band %}
{# How far the factors' product may be out, as a share of its log; and the factor by which causes hide a lean. #}
{% set leeway_share, hiding = 0.07, 1.1 %}

{# Out: the base estimates, with the count that the margins give `by_chance`, and that which the size makes `sized`.
   Rare items in long baskets seldom have baskets of one exact size. Such a test takes its count from bands of sizes, if
   it has its `counts` by size: the meetings between different baskets, less the room that the shorter side takes. #}
{% macro by_size(base, tests, counts, labels) %}
{% if counts %}
WITH strata AS MATERIALIZED (SELECT *, {{ band("size") }} AS band FROM {{ labels }}),
bands AS (SELECT grp, band, sum(n) AS n, sum(1e0 * n * size) / sum(n) AS size FROM strata GROUP BY grp, band),
counts AS MATERIALIZED (
    SELECT node, band, CAST(sum(count) AS DOUBLE) AS count FROM {{ counts }} AS counts JOIN strata USING (stratum)
    GROUP BY node, band
),
banded AS (
    SELECT test, sum(
        (one.count * other.count - coalesce(joint.count, 0)) / (n - 1) * greatest(1 - shorter_length / size, 0)
    ) AS meetings
    FROM (SELECT * FROM {{ tests }} WHERE test IN (SELECT test FROM {{ base }} WHERE is_thin)) AS tests
    JOIN counts AS one ON one.node = tests.longer_node
    JOIN counts AS other ON other.node = tests.shorter_node AND other.band = one.band
    LEFT JOIN counts AS joint ON joint.node = tests.joint_node AND joint.band = one.band
    JOIN bands ON bands.grp = tests.grp AND bands.band = one.band AND bands.n > 1
    GROUP BY test
)
{% endif %}
SELECT base.*{{ " REPLACE (CASE WHEN meetings IS NULL THEN noise END AS noise)" if counts }}, coalesce(
    {{ "nullif(meetings + count / n, 0)," if counts }}
    count / nullif(adjusted_lift, 0), nullif(joint - excess, 0), by_chance
) AS sized
FROM (SELECT *, CAST(lhs_count AS DOUBLE) * rhs_count / greatest(n, 1) AS by_chance FROM {{ base }}) AS base
{{ "LEFT JOIN banded ON banded.test = base.test" if counts }}
{% endmacro %}

{# Causes that overlap can count one thing several times. Out: the factors, scaled down in two ways.

   A place whose lift comes from a few regulars has less of it within each week, weekday and hour alike. So the factors
   under 1 of the `crossed` causes are together only as low as the lowest.

   One evening's sale is an hour, a day and a week at once. So the factors above 1 are all raised to the power at which
   no more baskets are expected than the rarer side has. #}
{% macro capped(factors, sized, crossed) %}
{% set undone = "CASE WHEN list_contains(%s, cause) THEN ln(least(factor, 1)) ELSE 0e0 END" % crossed | literal %}
SELECT test, cause, factors.noise, CASE
    WHEN factor > 1 AND sized > 0 THEN pow(factor, least(greatest(1 - (
        sum(ln(factor)) OVER (PARTITION BY test)
        - ln(greatest(least(lhs_count, rhs_count), 1) / greatest(sized, 1e-300))
    ) / greatest(sum(ln(greatest(factor, 1))) OVER (PARTITION BY test), 1e-300), 0), 1))
    ELSE factor
END AS factor
{% if crossed | length > 1 %}
FROM (
    SELECT test, cause, noise, CASE
        WHEN undone < 0 THEN pow(factor, min(undone) OVER (PARTITION BY test) / sum(undone) OVER (PARTITION BY test))
        ELSE factor
    END AS factor
    FROM (SELECT *, {{ undone }} AS undone FROM {{ factors }}) AS factors
) AS factors
{% else %}
FROM {{ factors }} AS factors
{% endif %}
JOIN (SELECT test, sized, lhs_count, rhs_count FROM {{ sized }}) AS sized USING (test)
{% endmacro %}

{# Out: the sized estimates, with the count that all causes make `expected`. Causes that overlap can count one thing
   twice, so a claim may lean on only one of the factors that help it: `if_positive` and `if_negative` are the products
   of the factors by which a positive and a negative claim are tested. #}
{% macro expected(sized, factors) %}
WITH products AS (
{% if factors %}
    SELECT test, exp(sum(ln(factor))) AS product, sum(noise) AS noise,
        exp(sum(ln(greatest(factor, 1)))) * least(min(factor), 1) AS if_positive,
        exp(sum(ln(least(factor, 1)))) * greatest(max(factor), 1) AS if_negative
    FROM {{ factors }}
    GROUP BY test
{% else %}
    SELECT test, 1e0 AS product, 0e0 AS noise, 1e0 AS if_positive, 1e0 AS if_negative FROM {{ sized }}
{% endif %}
)
SELECT sized.* REPLACE (coalesce(sized.noise, 0) + products.noise AS noise), product, if_positive, if_negative,
    sized.sized * product AS expected, products.noise AS factors_noise
FROM {{ sized }} AS sized
JOIN products USING (test)
{% endmacro %}

{# Out: test, place, cause, factor: what the lift is divided by. The `size`, a word of ours, `is_listed` unless it is no
   cause and others are. #}
{% macro breakdown(expected, size, is_listed, factors, names, thirds) %}
SELECT test, -1 AS place, '{{ size }}' AS cause, coalesce(sized / nullif(by_chance, 0), 1) AS factor
FROM {{ expected }}{{ " WHERE FALSE" if not is_listed }}
{% if factors %}
UNION ALL SELECT test, cause, {{ names | literal }}[cause + 1], factor FROM {{ factors }} AS factors
{% endif %}
{% if thirds %}
UNION ALL SELECT test, {{ names | length }}, cause, factor FROM {{ thirds }}
{% endif %}
{% endmacro %}

{# The odds ratio of a table with the rule's margins, if its joint count were this. #}
{% macro odds_at(joint) -%}
{% set least_joint, most_joint = "greatest(lhs_count + rhs_count - n, 0)", "least(lhs_count, rhs_count)" %}
{% set margin = "1e-9 * (%s - %s)" % (most_joint, least_joint) %}
{% set a = "least(greatest(%s, %s + %s), %s - %s)" % (joint, least_joint, margin, most_joint, margin) %}
nullif({{ a }} * (n - lhs_count - rhs_count + {{ a }}) / nullif((lhs_count - {{ a }}) * (rhs_count - {{ a }}), 0), 0)
{%- endmacro %}

{# In: the expected counts; the `thirds`; and the estimates in the strata of each test's leading cause, if that is
   not the size. Out: what verdicts.sql takes. Those strata must bear a claim out, with their guards and with the
   customer as the unit. Given a customer's tastes, the visits are independent here, unless they are `clustered`.
   Sides that are known to be `apart` within customers need no other strata to bear out a negative lean. #}
{% macro estimates(expected, thirds, leading, clustered, apart) %}
WITH multiplied AS (
{% if thirds %}
    SELECT expected.* REPLACE (
        expected * coalesce(factor, 1) AS expected, product * coalesce(factor, 1) AS product,
        if_positive * coalesce(full_factor, 1) AS if_positive, if_negative * coalesce(factor, 1) AS if_negative,
        coalesce(factor, 1) AS by_third_item, coalesce(thirds.is_bypassed, FALSE) AS is_bypassed
    )
    FROM {{ expected }} AS expected
    LEFT JOIN {{ thirds }} AS thirds USING (test)
{% else %}
    SELECT * FROM {{ expected }}
{% endif %}
),
-- The adjusted lift is by the product, but the test is by a `cautious` one. Causes multiply only nearly, which a
-- large count would expose, so it has some leeway too.
leaning AS (
    SELECT * REPLACE (sign(round(count - expected, 6)) AS direction), direction AS base_direction,
        CASE WHEN count > expected THEN if_positive * leeway ELSE if_negative / leeway END AS cautious
    FROM (SELECT *, exp({{ leeway_share | literal }} * abs(ln(product))) AS leeway FROM multiplied) AS allowed
),
-- The G-test of the count against its mean. The factors were measured too, and their noise adds to its variance.
deviances AS (
    SELECT *, CASE WHEN (count - mean) * direction > 0 AND statistic IS NOT NULL
        THEN {{ table_deviance("mean") }} ELSE 0e0 END
        / ({{ "design_effect" if clustered else 1 }} + factors_noise * sqrt(count * mean)) AS deviance
    FROM (SELECT *, sized * cautious AS mean FROM leaning) AS means
),
-- The statistic is capped at that of the exact test by size, unless the other causes hide the lean from that.
tested AS (
    SELECT * REPLACE (
        CASE
            WHEN statistic IS NULL THEN NULL
            WHEN -direction * ln(cautious) > ln({{ hiding | literal }}) THEN deviance
            WHEN base_direction = direction THEN least(deviance, statistic)
            ELSE 0e0
        END AS statistic
    ),
{% for name, count in (("middle", "expected"), ("lower", "expected * leeway"), ("upper", "expected / leeway")) %}
        odds_ratio * {{ odds_at("sized") }} / {{ odds_at(count) }} AS {{ name }}_odds,
{% endfor %}
        variance_of_log * design_effect + factors_noise AS odds_variance
    FROM deviances
),
shown AS (
    SELECT * FROM (
{% for source in ([expected, leading] if leading else [expected]) %}
        {{ "UNION ALL" if not loop.first }}
        SELECT test, {{ loop.index }} AS preference, sure, direction, refuted, artefact, mixed, strata, strata_positive,
            strata_negative, breslow_day
        FROM {{ source }}
{% endfor %}
    ) AS both_sets
    QUALIFY row_number() OVER (PARTITION BY test ORDER BY preference DESC) = 1
),
judged AS (
    SELECT tested.test, count, lift, pooled_odds, pooled_direction, significant, beats_chance, design_effect, noise,
        by_third_item, is_bypassed,
        count / nullif(expected, 0) AS adjusted_lift, count AS joint, count - expected AS excess,
        middle_odds AS odds_ratio,
        {{ formulas.wald("lower_odds", "odds_variance", "-") | trim | indent(8) }} AS low,
        {{ formulas.wald("upper_odds", "odds_variance", "+") | trim | indent(8) }} AS high,
        statistic, tested.direction, coalesce({{ log_tail("statistic") }}, 0) AS log_p, log_level,
        coalesce(shown.sure AND shown.direction = tested.direction, FALSE)
            {{ "OR tested.direction < 0 " if apart }}AS borne_out,
        shown.refuted, shown.artefact, shown.mixed, shown.strata, shown.strata_positive, shown.strata_negative,
        shown.breslow_day
    FROM tested
    JOIN shown ON shown.test = tested.test
)
SELECT * REPLACE (refuted OR direction <> pooled_direction AS refuted), borne_out AND log_p <= log_level AS sure
FROM judged
{% endmacro %}

{# In: verdicts. Out: the same with `explained_by`: for a confounded rule, the cause that adds most to its lean, or
   that in whose strata it is mixed. #}
{% macro blamed(verdicts, breakdown, leading, names, size, confounded) %}
WITH greatest_factors AS (
    SELECT test, cause
    FROM {{ breakdown }} AS breakdown
    JOIN (SELECT test, pooled_direction FROM {{ verdicts }} WHERE verdict IN {{ confounded | literal }}) AS confounded
        USING (test)
    QUALIFY row_number() OVER (PARTITION BY test ORDER BY round(pooled_direction * factor, 9) DESC, place ASC) = 1
)
SELECT verdicts.*, CASE
    WHEN verdict = 'mixed'
        THEN coalesce({{ "%s[leaders.cause + 1], " % names | literal if leading }}'{{ size }}')
    ELSE greatest_factors.cause
END AS explained_by
FROM {{ verdicts }} AS verdicts
LEFT JOIN greatest_factors ON greatest_factors.test = verdicts.test
{% if leading %}
LEFT JOIN {{ leading }} AS leaders ON leaders.test = verdicts.test
{% endif %}
{% endmacro %}

{# Out: rule, place, cause, factor. #}
{% macro by_rule(sides, breakdown) %}
SELECT rule, place, cause, factor FROM {{ sides }} AS sides JOIN {{ breakdown }} AS breakdown USING (test)
{% endmacro %}
