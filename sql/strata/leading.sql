{# Each rule's leading cause, of those with few enough strata to show, and its counts in them. One check serves all
   these causes, since each group is taken once for each: so group g by cause c is the group g * causes + c, and a
   node is numbered likewise. #}
{% from "strata/causes.sql" import stratum %}

{# In: baskets, and the `shown` causes, each with its number and that of its partition.
   Out: stratum, cause, grp, label, n; and the stratum's `code` in that partition. #}
{% macro labels(baskets, shown, causes) %}
{% for number, part, cause in shown %}
{{ "UNION ALL" if not loop.first }}
SELECT {{ number * 2 ** 32 }} + row_number() OVER (ORDER BY grp ASC, {{ cause.alias }} ASC NULLS LAST) AS stratum,
    {{ number }} AS cause, CAST(grp AS BIGINT) * {{ causes }} + {{ number }} AS grp, n,
    CAST({{ cause.alias }} AS VARCHAR) AS label, {{ stratum(part, [cause]) }} AS code
FROM (
    SELECT grp, {{ cause.alias }}, CAST(sum(weight) AS BIGINT) AS n FROM {{ baskets }} GROUP BY grp, {{ cause.alias }}
) AS strata
{% endfor %}
{% endmacro %}

{# Out: test, cause. It is one whose strata seem to lean both ways, or else the one with the factor furthest from 1, if
   that is beyond `min_effect` and the size's. The others are shown by size. #}
{% macro chosen(tests, counts, labels, expected, factors, min_effect, few) %}
WITH few_strata AS MATERIALIZED (
    SELECT * FROM {{ labels }} QUALIFY count(*) OVER (PARTITION BY grp) <= {{ few }}
),
counts AS MATERIALIZED (
    SELECT node, code, cause, CAST(n AS DOUBLE) AS n, CAST(count AS DOUBLE) AS count
    FROM {{ counts }} AS counts
    JOIN few_strata ON few_strata.code = counts.stratum
),
residuals AS (
    SELECT test, one.cause, (coalesce(joint.count, 0) - one.count * other.count / one.n)
        / sqrt(one.count * other.count / one.n * (1 - one.count / one.n) * (1 - other.count / one.n)) AS z
    FROM {{ tests }} AS tests
    JOIN counts AS one ON one.node = tests.longer_node AND one.count < one.n
    JOIN counts AS other ON other.node = tests.shorter_node AND other.code = one.code AND other.count < other.n
    LEFT JOIN counts AS joint ON joint.node = tests.joint_node AND joint.code = one.code
),
merits AS (
    SELECT test, cause, 1000 + least(max(z), -min(z)) AS merit
    FROM residuals
    GROUP BY test, cause
    HAVING least(max(z), -min(z)) > 3
    UNION ALL
    SELECT test, cause, abs(ln(factor))
    FROM {{ factors }} AS factors
    JOIN {{ expected }} AS expected USING (test)
    WHERE cause IN (SELECT cause FROM {{ labels }}) AND by_chance > 0 AND sized > 0
        AND abs(ln(factor)) > greatest(abs(ln(sized / by_chance)), ln(greatest({{ min_effect | literal }}, 1)))
)
SELECT test, cause
FROM merits
QUALIFY row_number() OVER (PARTITION BY test ORDER BY round(merit, 9) DESC, cause ASC) = 1
{% endmacro %}

{# Out: the chosen tests, with the nodes of their causes. #}
{% macro tests(tests, chosen, causes) %}
SELECT test, cause, -1 - (CAST(grp AS BIGINT) * {{ causes }} + cause) AS total_node
{% for name in ("shorter", "longer", "joint", "bare") %}
    , CAST({{ name }}_node AS BIGINT) * {{ causes }} + cause AS {{ name }}_node
{% endfor %}
FROM {{ tests }} AS tests
JOIN {{ chosen }} AS chosen USING (test)
{% endmacro %}

{# Out: node, stratum, count, of those tests' nodes. #}
{% macro counts(tests, counts, labels, causes) %}
SELECT *
FROM (
    SELECT CAST(node AS BIGINT) * {{ causes }} + cause AS node, labels.stratum, count
    FROM {{ counts }} AS counts
    JOIN {{ labels }} AS labels ON labels.code = counts.stratum
) AS counted
WHERE node IN (SELECT unnest([shorter_node, longer_node, joint_node, bare_node]) FROM {{ tests }})
{% endmacro %}

{# Out: the tests that are shown by size. #}
{% macro others(tests, chosen) %}
SELECT test FROM {{ tests }} AS tests ANTI JOIN {{ chosen }} AS chosen USING (test)
{% endmacro %}
