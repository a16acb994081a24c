{# A rule's estimate by all causes together: its `base` estimate among baskets of like size (estimates.sql), with the
   expected count multiplied by the factor of each further cause (factors.sql) and of a third item. #}
{% set of_itemset, cc = false, none %}
{% import "measures/formulas.sql" as formulas with context %}
{% from "inference/chi_square.sql" import log_tail %}
{% from "inference/mantel_haenszel.sql" import deviance %}
{# As a share of the log of the factors' product. #}
{% set leeway = 0.07 %}

{# Out: the base estimates, with the count that the size alone makes `sized`, and all causes `expected`.
   Causes that overlap can count one thing twice, so a claim may lean on only one of the factors that help it:
   `most` and `fewest` are the products of the factors by which a positive and a negative claim are tested. #}
{% macro expected(base, factors) %}
WITH products AS (
{% if factors %}
    SELECT test, exp(sum(ln(factor))) AS product, sum(noise) AS noise,
        exp(sum(ln(greatest(factor, 1)))) * least(min(factor), 1) AS most,
        exp(sum(ln(least(factor, 1)))) * greatest(max(factor), 1) AS fewest
    FROM {{ factors }}
    GROUP BY test
{% else %}
    SELECT test, 1e0 AS product, 0e0 AS noise, 1e0 AS most, 1e0 AS fewest FROM {{ base }}
{% endif %}
),
sized AS (
    SELECT *, CAST(lhs_count AS DOUBLE) * rhs_count / greatest(n, 1) AS by_chance,
        coalesce(count / nullif(adjusted_lift, 0), nullif(joint - excess, 0), by_chance) AS sized
    FROM {{ base }}
)
SELECT sized.* REPLACE (coalesce(sized.noise, 0) + products.noise AS noise), product, most, fewest,
    sized.sized * product AS expected, products.noise AS factors_noise
FROM sized
JOIN products USING (test)
{% endmacro %}

{# Out: test, place, cause, factor: what the lift is divided by. The `names` are those of the size, if it is a cause,
   and of the further causes. #}
{% macro breakdown(expected, size, factors, names, thirds) %}
SELECT test, -1 AS place, {{ size | literal }} AS cause, coalesce(sized / nullif(by_chance, 0), 1) AS factor
FROM {{ expected }}{{ " WHERE FALSE" if factors and size == "nothing" }}
{% if factors %}
UNION ALL SELECT test, cause, {{ names | literal }}[cause + 1], factor FROM {{ factors }} AS factors
{% endif %}
{% if thirds %}
UNION ALL SELECT test, {{ names | length }}, concat('item ', name), factor FROM {{ thirds }}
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
   not the size. Out: what verdicts.sql takes. Those strata must bear a claim out, with their guards. #}
{% macro estimates(expected, thirds, leading) %}
WITH multiplied AS (
{% if thirds %}
    SELECT expected.* REPLACE (
        expected * coalesce(factor, 1) AS expected, product * coalesce(factor, 1) AS product,
        most * coalesce(full_factor, 1) AS most, fewest * coalesce(factor, 1) AS fewest
    )
    FROM {{ expected }} AS expected
    LEFT JOIN {{ thirds }} AS thirds USING (test)
{% else %}
    SELECT * FROM {{ expected }}
{% endif %}
),
-- Causes multiply only nearly, which a large count would expose. So a claim must allow their product some leeway.
leaning AS (
    SELECT * REPLACE (sign(round(count - expected, 6)) AS direction), joint - excess AS mean,
        CASE WHEN count > expected THEN most * leeway ELSE fewest / leeway END AS factor
    FROM (SELECT *, exp({{ leeway | literal }} * abs(ln(product))) AS leeway FROM multiplied) AS allowed
),
-- The base's distribution of the count, moved to the higher mean.
moved AS (
    SELECT * REPLACE (
        joint - mean * factor AS excess, below + mean * (factor - 1) AS below, above - mean * (factor - 1) AS above,
        variance * factor * (above - mean * (factor - 1)) / nullif(above, 0) AS variance,
        CASE WHEN direction < 0 THEN design_effect_down ELSE design_effect_up END AS design_effect
    )
    FROM leaning
),
-- The factors were measured too, and their noise adds to the variance of the count.
tested AS (
    SELECT * REPLACE (
        CASE
            WHEN statistic IS NULL THEN NULL
            WHEN excess * direction <= 0 OR least(below, above, variance) <= 0 THEN 0e0
            ELSE greatest({{ deviance() }}, 0)
                / (design_effect + factors_noise * sqrt(joint * mean * factor) * mean * factor / variance)
        END AS statistic
    ),
{% for name, count in (("middle", "expected"), ("lower", "expected * leeway"), ("upper", "expected / leeway")) %}
        odds_ratio * {{ odds_at("sized") }} / {{ odds_at(count) }} AS {{ name }}_odds,
{% endfor %}
        variance_of_log * design_effect + factors_noise AS odds_variance
    FROM moved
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
        count / nullif(expected, 0) AS adjusted_lift, count AS joint, count - expected AS excess,
        middle_odds AS odds_ratio,
        {{ formulas.wald("lower_odds", "odds_variance", "-") | trim | indent(8) }} AS low,
        {{ formulas.wald("upper_odds", "odds_variance", "+") | trim | indent(8) }} AS high,
        statistic, tested.direction, coalesce({{ log_tail("statistic") }}, 0) AS log_p, log_level,
        coalesce(shown.sure AND shown.direction = tested.direction, FALSE) AS borne_out,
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
    WHEN verdict <> 'mixed' THEN greatest_factors.cause
    WHEN verdict = 'mixed'
        THEN coalesce({{ "%s[leaders.cause + 1], " % names | literal if leading }}{{ size | literal }})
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
