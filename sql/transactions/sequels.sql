{# What a customer has afterwards. A basket's time is that of its earliest line. #}
{% macro tagged(item, later) %}struct_pack(later := {{ later }}, name := {{ item }}){% endmacro %}
{% from "transactions/encoding.sql" import customer_columns %}
{% from "transactions/frequencies.sql" import identified %}

{# Out: for each basket in each group: the columns `by`, the keys, customer, torn, time and `place`.
   A customer's baskets have consecutive places, and ties come in the order of their ids. The keys
   that are a file's text are `spelled`, and sort as numbers if all their values are.
   A basket is `followed` if it has a next one, or if its `window` ends inside the data. #}
{% macro visits(lines, keys, spelled, by, window) %}
{% set order %}
customer ASC, "time" ASC NULLS LAST
{%- for key in keys %}, {{ "%s_number ASC NULLS LAST, " % key if key in spelled }}{{ key }} ASC{% endfor %}
{% endset %}
WITH parts AS (
    SELECT {{ (by + keys) | join(", ") }}, min("time") AS "time", {{ customer_columns(keys) }}
    FROM {{ lines }}
    WHERE {{ identified(keys) }}
    GROUP BY {{ (by + keys) | join(", ") }}
),
baskets AS MATERIALIZED (
    SELECT {{ (by + keys) | join(", ") }}, customer, torn,
{% for key in spelled %}
        CASE WHEN bool_and(TRY_CAST({{ key }} AS DOUBLE) IS NOT NULL) OVER ()
            THEN TRY_CAST({{ key }} AS DOUBLE)
        END AS {{ key }}_number,
{% endfor %}
        {{ 'min("time") OVER (PARTITION BY customer, %s)' % keys | join(", ") if by else '"time"' }} AS "time"
    FROM parts
),
ordered AS (SELECT *, dense_rank() OVER (ORDER BY {{ order | trim }}) AS place FROM baskets)
{% if window %}
SELECT *, ends <= (SELECT max("time") FROM baskets) AS followed
FROM (SELECT *, "time" + {{ window }} AS ends FROM ordered) AS windows
{% else %}
SELECT *, place < max(CASE WHEN "time" IS NOT NULL THEN place END) OVER (PARTITION BY customer) AS followed
FROM ordered
{% endif %}
{% endmacro %}

{% macro undated(visits) %}
SELECT count(DISTINCT place) FROM {{ visits }} WHERE "time" IS NULL
{% endmacro %}

{# Out: the lines of the baskets that have a time, each with its basket's customer and place. #}
{% macro placed(lines, visits, keys, by) %}
SELECT lines.* REPLACE (visits.customer AS customer), place AS corrsql_place, followed AS corrsql_followed
FROM {{ lines }} AS lines
JOIN {{ visits }} AS visits ON visits."time" IS NOT NULL
{% for key in keys %}
    AND lines.{{ key }} = visits.{{ key }}
{% endfor %}
{% for column in by %}
    AND lines.{{ column }} IS NOT DISTINCT FROM visits.{{ column }}
{% endfor %}
{% endmacro %}

{# Out: item, time, and the places `first` to `last` of the baskets for which this is the customer's next
   purchase of the item, within the window. No basket is paired with all its later ones, which would
   take the square of a customer's baskets. #}
{% macro spans(placed, visits) %}
WITH dated AS MATERIALIZED (
    SELECT DISTINCT place, customer, "time", ends FROM {{ visits }} WHERE "time" IS NOT NULL
),
-- Times and the ends of windows on one line, to find the first basket whose window reaches each time.
moments AS (
    SELECT customer, ends AS moment, place AS window_of, NULL AS place FROM dated
    UNION ALL
    SELECT customer, "time", NULL, place FROM dated
),
reach AS (
    SELECT customer, moment AS "time", place,
        min(window_of) OVER (PARTITION BY customer ORDER BY moment DESC) AS earliest,
        min(place) OVER (PARTITION BY customer, moment) AS first_at_time
    FROM moments
),
purchases AS (
    SELECT DISTINCT reach.customer, placed.item, reach."time", earliest, first_at_time
    FROM {{ placed }} AS placed
    JOIN reach ON reach.place = placed.corrsql_place
    WHERE placed.item IS NOT NULL
),
spans AS (
    SELECT item, "time", first_at_time - 1 AS last, greatest(
        earliest, lag(first_at_time, 1, 0) OVER (PARTITION BY customer, item ORDER BY "time" ASC)
    ) AS first
    FROM purchases
)
SELECT * FROM spans WHERE first <= last
{% endmacro %}

{# Out: a fault, if the later items would make more lines than the `most`. #}
{% macro size_fault(spans, most) %}
SELECT concat(
    'With what each customer has afterwards, the baskets would have ', CAST(sum(last - first + 1) AS BIGINT),
    ' more lines, where the limit is {{ most }}. Choose a shorter time, leave out any id that stands ',
    'for many people, or raise max_itemsets.'
) AS fault
FROM {{ spans }}
HAVING sum(last - first + 1) > {{ most }}
{% endmacro %}

{# Out: the lines of the followed baskets, and one for each later item, with the earlier basket's other
   columns. Without the `spans` of a window, the later items are the next basket's. #}
{% macro lines(placed, visits, spans, by) %}
WITH placed AS (SELECT * FROM {{ placed }}),
heads AS (
    SELECT * FROM placed WHERE corrsql_followed
    QUALIFY row_number() OVER (PARTITION BY {{ (["corrsql_place"] + by) | join(", ") }}
        ORDER BY "time" ASC, item ASC) = 1
),
sequels AS (
{% if spans %}
    SELECT spanned.place, item
    FROM (SELECT item, "time", unnest(range(first, last + 1)) AS place FROM {{ spans }}) AS spanned
    -- A month from late on the 30th can end after one from early on the 31st.
    SEMI JOIN {{ visits }} AS earlier ON earlier.place = spanned.place AND earlier.ends >= spanned."time"
{% else %}
    SELECT corrsql_place - 1 AS place, item FROM placed WHERE item IS NOT NULL
{% endif %}
)
SELECT * EXCLUDE (corrsql_place,
    corrsql_followed) REPLACE (CASE WHEN item IS NOT NULL THEN {{ tagged("item", "FALSE") }} END AS item)
FROM placed
WHERE corrsql_followed
UNION ALL
SELECT heads.* EXCLUDE (corrsql_place, corrsql_followed) REPLACE ({{ tagged("sequels.item", "TRUE") }} AS item)
FROM heads
JOIN sequels ON sequels.place = heads.corrsql_place
{% endmacro %}

{# Out: the rows for the earlier items and for the later ones, where the columns of these `names` are items. #}
{% macro twice(rows, names) %}
{% for later in ("FALSE", "TRUE") %}
{{ "UNION ALL " if not loop.first }}SELECT * REPLACE ({% for name in names %}
    {{ ", " if not loop.first }}{{ tagged(name, later) }} AS {{ name }}{% endfor %}) FROM {{ rows }} AS given
{% endfor %}
{% endmacro %}

{% macro side(frequencies, names, later) %}
SELECT DISTINCT items.name
FROM {{ frequencies }} AS items
WHERE {{ "NOT " if not later }}items.name.later{{ " AND items.name.name IN (SELECT name FROM %s)" % names if names }}
{% endmacro %}

{% macro plain(rows, of_lists) %}
SELECT * REPLACE (
{% for side in ("corrsql_lhs", "corrsql_rhs") %}
    {{ "list_transform(%s, lambda one: one.name)" % side if of_lists else "result.%s.name" % side }} AS
        {{ side }}{{ "," if loop.first }}
{% endfor %}
)
FROM {{ rows }} AS result
{% endmacro %}

{# Out: the rules in which no item follows itself. A side is a `member` of the `names`. #}
{% macro without_repeats(rules, names) %}
WITH sides AS MATERIALIZED (SELECT member, list_transform(name, lambda one: one.name) AS items FROM {{ names }})
SELECT rules.*
FROM {{ rules }} AS rules
JOIN sides AS earlier ON earlier.member = rules.lhs
JOIN sides AS later ON later.member = rules.rhs
WHERE NOT list_has_any(earlier.items, later.items)
{% endmacro %}

{# Out: the judged rules that passed, the other way round in time. #}
{% macro turned(judged) %}
SELECT corrsql_rule, grp, list_transform(corrsql_rhs, lambda one: {{ tagged("one.name", "FALSE") }}) AS corrsql_lhs,
    list_transform(corrsql_lhs, lambda one: {{ tagged("one.name", "TRUE") }}) AS corrsql_rhs
FROM {{ judged }}
WHERE corrsql_fate = 'found'
{% endmacro %}

{# A taste that comes and goes makes its items follow each other both ways. So a rule must be commoner than when it is
   `turned`: by McNemar's test as a deviance, at the square root of the search's level. Out: the rules, with their
   new fates. #}
{% macro ordered(judged, turned) %}
{% from "inference/chi_square.sql" import log_tail %}
{% from "inference/mantel_haenszel.sql" import divergence %}
{% set mean, gap = "((judged.count + turned.count) / 2e0)", "(judged.count - turned.count) / 2e0" %}
{% set deviance = "(2 * (%s + %s) / corrsql_design_effect)" % (divergence(mean, gap), divergence(mean, "-" ~ gap)) %}
SELECT judged.* REPLACE (CASE
    WHEN turned.count IS NULL THEN corrsql_fate
    WHEN judged.count <= turned.count THEN 'unordered'
    WHEN {{ log_tail(deviance) }} > corrsql_log_level / 2 THEN 'unordered'
    ELSE corrsql_fate
END AS corrsql_fate)
FROM {{ judged }} AS judged
LEFT JOIN {{ turned }} AS turned ON turned.corrsql_rule = judged.corrsql_rule
{% endmacro %}
