{# Each rule's 2x2 table in each stratum, from the support counts of its sides.

   A rule and its mirror image are one `test`, whose sides are the `shorter` and the `longer`. Of two
   sides of one length, the commoner is taken as the shorter. #}
{% import "inference/corrections.sql" as corrections %}
{% import "counting/cells.sql" as counting %}
{% from "counting/customers.sql" import customer %}
{% from "counting/words.sql" import weight %}

{# Out: counted rules as the rows of a check, of which only the estimates are wanted. They have no level to beat. #}
{% macro untested(rows) %}
SELECT *, FALSE AS significant, 0e0 AS corrsql_log_level, 1e0 AS corrsql_design_effect FROM {{ rows }}
{% endmacro %}

{# In: rules, and the result's rows. Out: rule, test, grp, shorter, longer, items, and whether the
   rule is `turned`: its right side is the shorter. #}
{% macro sides(rules, rows) %}
WITH compared AS (
    SELECT rules.*, (len(rules.rhs), lhs_count, rules.lhs[-1]) < (len(rules.lhs), rhs_count, rules.rhs[-1]) AS turned
    FROM {{ rules }} AS rules
    JOIN {{ rows }} AS result ON result.corrsql_rule = rules.rule
),
ordered AS (
    SELECT rule, grp, turned, items, CASE WHEN turned THEN rhs ELSE lhs END AS shorter,
        CASE WHEN turned THEN lhs ELSE rhs END AS longer
    FROM compared
)
SELECT *, CAST(min(rule) OVER (PARTITION BY shorter, longer) AS INTEGER) AS test FROM ordered
{% endmacro %}

{# Out: the sets to count. An item numbered `last_item` + k stands for the baskets of size k, so with
   it the shorter side is counted where it is `bare`: where the basket holds nothing else. #}
{% macro sets(sides, terms, last_item) %}
SELECT unnest([shorter, longer, items, list_append(shorter, CAST({{ last_item }} + len(shorter) AS INTEGER))]) AS items
FROM {{ sides }}
WHERE rule = test
{% if terms %}
UNION ALL SELECT items FROM {{ terms }}
{% endif %}
{% endmacro %}

{% macro last_item(sides, last_item) %}
SELECT {{ last_item }} + coalesce(max(len(shorter)), 0) FROM {{ sides }}
{% endmacro %}

{# Out: item, chunk, place: the lines of those stand-ins, in the groups where at most 1% of the baskets are empty. #}
{% macro size_lines(slots, sides, last_item) %}
SELECT CAST({{ last_item }} + size AS INTEGER) AS item, chunk, place
FROM {{ slots }}
WHERE size IN (SELECT len(shorter) FROM {{ sides }})
    AND grp IN (SELECT grp FROM {{ slots }} GROUP BY grp
        HAVING sum(CASE WHEN size = 0 THEN 99 ELSE -1 END * {{ weight("chunk") }}) <= 0)
{% endmacro %}

{# Out: each test's nodes. That of the empty set, which counts all baskets, is -1 - grp. #}
{% macro tests(sides, nodes, last_item) %}
SELECT test, shorter_set.node AS shorter_node, longer_set.node AS longer_node, joint.node AS joint_node,
    bare.node AS bare_node,
    grp, -1 - grp AS total_node, len(shorter) AS shorter_length, len(longer) AS longer_length
FROM (SELECT * FROM {{ sides }} WHERE rule = test) AS sides
-- Every set has its node. Given inner joins, DuckDB 1.4 crosses these tables.
LEFT JOIN {{ nodes }} AS shorter_set ON shorter_set.items = sides.shorter
LEFT JOIN {{ nodes }} AS longer_set ON longer_set.items = sides.longer
LEFT JOIN {{ nodes }} AS joint ON joint.items = sides.items
LEFT JOIN {{ nodes }} AS bare ON bare.items = list_append(shorter, CAST({{ last_item }} + len(shorter) AS INTEGER))
{% endmacro %}

{# The design effect of a negative association cannot come from its few joint baskets, so it comes from its items.
   Out: each test's table over all strata, its level, and its design effects: the rule's own, and for
   a negative lean the least that one of its items has in the `lines`, if they have customers. #}
{% macro pooled(rows, sides, lines, keys) %}
{% if lines %}
WITH bought AS (
    SELECT item, CAST(sum(weight) AS DOUBLE) AS count
    FROM (SELECT item, {{ weight("chunk") }} AS weight, {{ customer(keys) }} AS customer FROM {{ lines }}
        GROUP BY item, chunk, place, {{ keys | join(", ") }}) AS held
    GROUP BY item, customer
),
repeats AS (
    SELECT test, min(design_effect) AS design_effect
    FROM (SELECT test, unnest(items) AS item FROM {{ sides }} WHERE rule = test) AS mentions
    JOIN (SELECT item, {{ corrections.design_effect("count") }} AS design_effect FROM bought GROUP BY item) AS effects
        USING (item)
    GROUP BY test
)
{% endif %}
SELECT sides.test, count, lhs_count, rhs_count, n, significant, corrsql_log_level AS log_level,
    CAST(corrsql_design_effect AS DOUBLE) AS design_effect_up,
    CAST({{ "greatest(corrsql_design_effect, repeats.design_effect)" if lines else "corrsql_design_effect" }} AS DOUBLE)
        AS design_effect_down
FROM (SELECT test FROM {{ sides }} WHERE rule = test) AS sides
JOIN {{ rows }} AS result ON result.corrsql_rule = sides.test
{% if lines %}
LEFT JOIN repeats ON repeats.test = sides.test
{% endif %}
{% endmacro %}

{# Out: the count of the empty set in each stratum. #}
{% macro totals(labels) %}
SELECT -1 - grp AS node, stratum, n AS count FROM {{ labels }}
{% endmacro %}

{# Out: at most how many tables the tests have. #}
{% macro total(tests, counts) %}
SELECT CAST(coalesce(sum(strata), 0) AS BIGINT)
FROM {{ tests }} AS tests
JOIN (SELECT node, count(*) AS strata FROM {{ counts }} GROUP BY node) AS spread ON spread.node = tests.longer_node
{% endmacro %}

{% macro slice(tests, slices, slice) %}
SELECT * FROM {{ tests }}{{ " WHERE test %% %d = %d" % (slices, slice) if slices > 1 }}
{% endmacro %}

{# In: tests, and the counts of nodes and of all baskets in each stratum. Out: test, stratum, and the
   table (joint, shorter, longer, n) where both sides occur. The other strata add nothing to any statistic. #}
{% macro cells(tests, counts, totals) %}
WITH sided AS NOT MATERIALIZED (
    SELECT test, joint_node, shorter_node AS lhs_node, longer_node AS rhs_node, total_node FROM {{ tests }}
),
with_longer AS (
    SELECT sided.*, counts.stratum, counts.count AS rhs_count
    FROM {{ counts }} AS counts
    JOIN sided ON sided.rhs_node = counts.node
)
SELECT test, cells.stratum, CAST(cells.count AS DOUBLE) AS joint, CAST(lhs_count AS DOUBLE) AS shorter,
    CAST(rhs_count AS DOUBLE) AS longer, CAST(totals.count AS DOUBLE) AS n
FROM ({{ counting.cells("with_longer", "sided", counts, both_occur=true) }}) AS cells
JOIN {{ totals }} AS totals ON totals.node = cells.total_node AND totals.stratum = cells.stratum
{% endmacro %}

{# Out: the tests that lean negative overall, or in one stratum with a χ² over 3, which is a little under the 5% level. #}
{% macro leaning_negative(cells) %}
SELECT test
FROM {{ cells }}
GROUP BY test
HAVING sum(joint - shorter * longer / n) < 0
    OR bool_or(joint * n < shorter * longer
        AND n * pow(joint * n - shorter * longer, 2) > 3 * shorter * longer * (n - shorter) * (n - longer))
{% endmacro %}

{# A till records no empty basket, and that alone makes any two items seem to avoid each other. The
   baskets that hold something besides the shorter side are all recorded, whether they hold it or not.
   Out: the tables of those baskets, for the tests that lean negative. #}
{% macro recorded(cells, tests, counts) %}
WITH marked AS MATERIALIZED (
    SELECT cells.*, coalesce(counts.count, 0) AS bare
    FROM {{ cells }} AS cells
    JOIN (SELECT test, bare_node FROM {{ tests }} WHERE test IN ({{ leaning_negative(cells) }})) AS tests
        ON tests.test = cells.test
    LEFT JOIN {{ counts }} AS counts ON counts.node = tests.bare_node AND counts.stratum = cells.stratum
),
-- The exception: if the shorter side is never bought with a third item, though over ten such baskets are expected,
-- then third items are placeholders such as "none". Baskets with neither side are then recorded after all.
doubtful AS (
    SELECT test
    FROM marked
    GROUP BY test
    HAVING sum(bare) > 0 AND (sum(shorter - joint - bare) > 0
        -- Expected: the baskets with neither side, times the odds of the shorter side beside the longer.
        OR sum(joint) * sum(n - shorter - longer + joint) <= 10 * sum(longer - joint))
)
SELECT test, stratum, joint, shorter - bare AS shorter, longer, n - bare AS n FROM marked
WHERE test IN (SELECT test FROM doubtful)
{% endmacro %}

{# Out: the tables of the designs that estimates.sql compares, as one. #}
{% macro designs(first, second, guard, tests, pooled) %}
SELECT test, 1 AS design, joint, shorter, longer, n FROM {{ first }}
{% if second %}
UNION ALL
SELECT test, 2, joint, shorter, longer, n FROM {{ second }}
{% endif %}
UNION ALL
SELECT test, 3, joint, shorter, longer, n FROM {{ guard }}
UNION ALL
SELECT test, 0, CAST(count AS DOUBLE), CAST(lhs_count AS DOUBLE), CAST(rhs_count AS DOUBLE),
    CAST(greatest(n, 1) AS DOUBLE)
FROM {{ pooled }} AS pooled
JOIN {{ tests }} AS tests USING (test)
{% endmacro %}

{# In: the verdicts of tests. Out: each rule's, in these `columns`; with its expected count, its excess over that, the
   variance of the log of that count, and as evidence minus the log of the p of a positive lean. #}
{% macro by_rule(sides, checks, columns) %}
{% set expected = "coalesce(count / nullif(adjusted_lift, 0), joint - checks.excess)" %}
SELECT rule, {{ columns | join(", ") }}, corrsql_evidence, checks.noise AS corrsql_noise,
    by_third_item AS corrsql_by_third_item, is_bypassed AS corrsql_is_bypassed, {{ expected }} AS corrsql_expected,
    CASE WHEN adjusted_lift IS NOT NULL THEN count - {{ expected }} END AS excess
FROM {{ sides }} AS sides
JOIN {{ checks }} AS checks USING (test)
{% endmacro %}

{# Out: what finds the tables of each rule again, if it is among these `tests`. #}
{% macro rules(sides, tests) %}
SELECT rule, test, turned FROM {{ sides }} WHERE test IN (SELECT test FROM {{ tests }})
{% endmacro %}

{# Out: a fault, if a basket is in two strata. The strata's columns have these `names` in the source. #}
{% macro varying_fault(baskets, keys, strata, names) %}
WITH torn AS (
    SELECT *
    FROM {{ baskets }} AS baskets
    SEMI JOIN (
        SELECT grp, {{ keys | join(", ") }} FROM {{ baskets }} GROUP BY ALL HAVING count(*) > 1
        ORDER BY {{ keys | join(" ASC, ") }} ASC LIMIT 1
    ) AS first USING (grp, {{ keys | join(", ") }})
),
held AS (
{% for column in strata %}
    {{ "UNION" if not loop.first }} SELECT {{ loop.index }} AS place,
        concat_ws(', ', {{ keys | join(", ") }}) AS basket,
        {{ "array_to_string(%s, ', ')" % names | literal if loop.length == 1 else names[loop.index0] | literal }}
            AS name,
        coalesce('''' || CAST({{ column }} AS VARCHAR) || '''', 'NULL') AS value
    FROM torn
{% endfor %}
)
SELECT concat(
    'Cannot stratify by ''', name, ''', which varies within a basket: basket ''', basket, ''' has ', min(value),
        ' and ', max(value),
    '. Choose a column with one value a basket, or add it to `basket` if the same id is used in each.'
) AS fault
FROM held
GROUP BY place, basket, name
HAVING min(value) <> max(value)
ORDER BY place ASC
LIMIT 1
{% endmacro %}
