{# What might put two items in one basket: each column with one value a basket, and each period of a time. #}
{% from "columns/periods.sql" import label %}
{% from "columns/ranges.sql" import with_starts %}

{# Sizes come in bands, three to each doubling. #}
{% macro band(size) %}CAST(floor(3 * log2(greatest({{ size }}, 0.5e0)) + 1e-9) AS INTEGER){% endmacro %}
{% macro size_of(band) %}pow(2, {{ band }} / 3e0){% endmacro %}

{# A number that stands for some values together, NULL included. #}
{% macro code() %}CAST(hash({{ varargs | join(", ") }}) >> 1 AS BIGINT){% endmacro %}

{# In: grouped lines, and the `candidates`. Out: grp, the keys, size, band and weight of each basket; its value of each
   candidate; and as `varies`, 2 if its lines have several values and 1 if some have none.
   With `then`, the size is that of the later part. #}
{% macro baskets(lines, shape, candidates, then) %}
SELECT grp, {{ shape.keys | join(", ") }}, weight, lines, lines > size AS repeats, size, {{ band("size") }} AS band
{% for each in candidates %}
    , {{ label(each.column ~ "_least", each.period) if each.period else each.column ~ "_least" }} AS {{ each.alias }}
    , {{ each.column }}_varies AS {{ each.alias }}_varies
{% endfor %}
FROM (
    SELECT {{ "grp" if shape.grouped else "0 AS grp" }}, {{ shape.keys | join(", ") }}, count(*) AS lines,
{% for each in candidates | unique(attribute="column") %}
    {% set column = each.column | identifier %}
        min({{ column }}) AS {{ each.column }}_least,
    {% if each.column in ("time", "customer") or each.period == "hour" %}
        0
    {% elif each.period %}
        -- A basket's lines may be rung up minutes apart, so a time varies only if its day does.
        CASE WHEN {{ label("min(%s)" % column, "day") }} <> {{ label("max(%s)" % column, "day") }} THEN 2 ELSE 0 END
    {% else %}
        CASE WHEN min({{ column }}) <> max({{ column }}) THEN 2
            WHEN count({{ column }}) BETWEEN 1 AND count(*) - 1 THEN 1 ELSE 0 END
    {% endif %}
        AS {{ each.column }}_varies,
{% endfor %}
        -- This is three times as quick as count(DISTINCT item).
        len(list_distinct(list(CASE WHEN {{ "item.later" if then else "item IS NOT NULL" }} THEN hash(item) END)))
            AS size,
        {{ "CAST(max(weight) AS BIGINT)" if shape.weighted else "1" }} AS weight
    FROM {{ lines }}
    GROUP BY {{ "grp, " if shape.grouped }}{{ shape.keys | join(", ") }}
) AS gathered
{% endmacro %}

{# Out: for each candidate, its `strata`, which are its values in each group; and as shares of the baskets, those that
   have a `shared` value, those in the `largest`, and those of several lines in which it `varies`.
   The code of its `commonest` value, and whether it has `fractions`. #}
{% macro profiles(baskets, candidates) %}
{% for each in candidates %}
{{ "UNION ALL" if not loop.first }}
SELECT {{ loop.index0 }} AS place, sum(strata) AS strata, count(*) AS different,
    sum(shared) / sum(n) AS shared, max(n) / sum(n) AS largest, max(blank) = max(n) AS mostly_null,
    -- An export may give a basket's value on its first line alone. Then next to no basket is without one.
    (sum(varying) + CASE WHEN sum(blank) * 20 > sum(n) THEN sum(gappy) ELSE 0 END)
        / greatest(sum(several), 1) AS varies,
    min(CASE WHEN n = most THEN code END) AS commonest, bool_or(fraction) AS fractions
FROM (
    SELECT {{ code(each.alias) }} AS code, count(*) AS strata, CAST(sum(baskets) AS DOUBLE) AS n,
        max(sum(baskets)) OVER () AS most, sum(CASE WHEN baskets > 1 THEN baskets ELSE 0 END) AS shared,
        sum(CASE WHEN {{ each.alias }} IS NULL THEN baskets ELSE 0 END) AS blank, sum(gappy) AS gappy,
        sum(varying) AS varying, sum(several) AS several,
        {{ "bool_or(%s <> round(%s))" % (each.alias, each.alias) if each.is_number else "FALSE" }} AS fraction
    FROM (
        SELECT {{ each.alias }}, sum(weight) AS baskets,
            count(CASE WHEN {{ each.alias }}_varies = 2 THEN 1 END) AS varying,
            count(CASE WHEN {{ each.alias }}_varies = 1 THEN 1 END) AS gappy,
            count(CASE WHEN lines > 1 THEN 1 END) AS several
        FROM {{ baskets }}
        GROUP BY grp, {{ each.alias }}
    ) AS strata
    GROUP BY code
) AS counts
{% endfor %}
{% endmacro %}

{# Out: one row. The number of `groups`; whether the sizes `differ` within groups, by over a quarter of a Poisson
   count's variance; and how many `items` are in some baskets and not in others. #}
{% macro sizes(baskets, frequencies, groups) %}
SELECT count(*) AS groups, sum(lines) AS lines,
    sum(squares - total * total / n) / greatest(sum(n - 1), 1) > greatest(sum(total) / sum(n) - 1, 1e-9) / 4 AS differ,
    (SELECT count(DISTINCT name) FROM {{ frequencies }} AS frequencies JOIN {{ groups }} AS groups USING (grp)
        WHERE mentions <> n) AS items
FROM (
    SELECT CAST(sum(weight) AS DOUBLE) AS n, sum(lines) AS lines, sum(1e0 * weight * size) AS total,
        sum(1e0 * weight * size * size) AS squares
    FROM {{ baskets }}
    GROUP BY grp
) AS sums
{% endmacro %}

{% macro size_fault(sizes) %}
SELECT 'These baskets hardly differ in size, so a macro cannot try that as a cause. '
    || 'Name the strata, as stratify := ''store'', or pass stratify := NULL.' AS fault
FROM {{ sizes }}
WHERE NOT differ
{% endmacro %}

{# Out: one basket in `every` so many, with its `draw`, a random number. #}
{% macro sample(baskets, keys, every) %}
SELECT * FROM (SELECT *, {{ code("grp", *keys) }} AS draw FROM {{ baskets }}) AS drawn WHERE draw % {{ every }} = 0
{% endmacro %}

{# Out: where each of `count` ranges of a quantity starts, and its least value. #}
{% macro starts(baskets, column, count) %}
WITH tally AS (
    SELECT CAST({{ column }} AS DOUBLE) AS value, sum(weight) AS n
    FROM {{ baskets }}
    WHERE isfinite(CAST({{ column }} AS DOUBLE))
    GROUP BY CAST({{ column }} AS DOUBLE)
)
SELECT value FROM ({{ with_starts("tally", count) }}) AS ranges WHERE starts_range OR below IS NULL ORDER BY value ASC
{% endmacro %}

{# Out: the baskets, with the start of its range in place of each of the quantities in `starts`. #}
{% macro in_ranges(baskets, starts) %}
SELECT * REPLACE (
{% for column, values in starts.items() %}
    CASE
    {% for start in values[1:] | reverse %}
        WHEN {{ column }} >= {{ start | literal }} THEN {{ start | literal }}
    {% endfor %}
        WHEN {{ column }} IS NOT NULL THEN {{ values[0] | literal }}
    END AS {{ column }}{{ "," if not loop.last }}
{% endfor %}
)
FROM {{ baskets }}
{% endmacro %}

{# A basket's stratum by some `causes` together, or NULL if its value of one of them stands for "unknown". #}
{% macro stratum(number, causes) -%}
CASE WHEN TRUE
{%- for cause in causes if cause.unknown is not none %} AND {{ code(cause.alias) }} <> {{ cause.unknown }}{% endfor %}
 THEN {{ code(number, "grp", *causes | map(attribute="alias")) }} END
{%- endmacro %}

{# In: `causes`, from the coarsest. Out: for each `fine` cause and each `coarse` one before it, how often two baskets
   that share the first also `agree` in the second. Cause -1 is the group: it gives the agreement of any two. #}
{% macro agreement(baskets, causes) %}
WITH labels AS MATERIALIZED (
    SELECT draw, weight, unnest(range(-1, {{ causes | length }})) AS cause,
        unnest([{{ code("grp") }}{% for cause in causes %}, {{ stratum(0, [cause]) }}{% endfor %}]) AS stratum
    FROM {{ baskets }}
),
cells AS (
    SELECT one.cause AS fine, other.cause AS coarse, one.stratum, CAST(sum(one.weight) AS DOUBLE) AS n
    FROM labels AS one
    JOIN labels AS other ON other.draw = one.draw
    WHERE other.cause >= 0 AND (other.cause < one.cause OR one.cause = -1) AND one.stratum IS NOT NULL
    GROUP BY one.cause, other.cause, one.stratum, other.stratum
),
strata AS (SELECT fine, coarse, sum(n) AS baskets, sum(n * (n - 1)) AS alike FROM cells GROUP BY fine, coarse, stratum)
SELECT fine, coarse, sum(alike / (baskets - 1)) / sum(baskets) AS agree
FROM strata
WHERE baskets > 1
GROUP BY fine, coarse
{% endmacro %}

{# Out: at `most` so many of a column's values, each with its number of customers, or 0 if unknown. #}
{% macro values(baskets, column, customer, most) %}
SELECT CAST({{ column }} AS VARCHAR) AS value, {{ "count(DISTINCT %s)" % customer if customer else 0 }} AS customers
FROM {{ baskets }}
WHERE {{ column }} IS NOT NULL
GROUP BY {{ column }}
LIMIT {{ most }}
{% endmacro %}
