{# The value of each rule's items, in the baskets that hold them all. #}
{% import "counting/words.sql" as bits %}

{# Decimals add up exactly, in any order. #}
{% macro amount(factors) -%}
TRY_CAST(
{% for factor in factors %}
    {{ " * " if not loop.first }}TRY_CAST({{ factor }} AS DOUBLE)
{% endfor %}
AS DECIMAL(38, 9))
{%- endmacro %}

{# Out: grp, name; its `mean` value in a line, or `by_basket` in a basket; the `worth` that it may have in some rule's
   baskets, which is up to twice that; its `total`; and the value of a line that is `no_number`. A cast that failed
   would abort the user's transaction. #}
{% macro worths(lines, shape, factors, by_basket) %}
WITH lines AS (
    SELECT *, CASE WHEN {{ factors | join(" IS NOT NULL AND ") }} IS NOT NULL AND amount IS NULL
        THEN concat_ws(' * ', {{ factors | join(", ") }}) END AS no_number
    FROM (SELECT *, {{ amount(factors) }} AS amount FROM {{ lines }}) AS amounts
)
SELECT grp, item AS name, sum(amount * weight) / sum(weight) AS mean,
    least(2 * abs(avg(amount)), max(amount)) AS worth,
    sum(amount * weight) AS total, min(no_number) AS no_number
FROM (
{% set weight = "CAST(weight AS BIGINT)" if shape.weighted else 1 %}
{% if by_basket %}
    SELECT grp, item, CAST(sum(amount) AS DOUBLE) AS amount, max({{ weight }}) AS weight, min(no_number) AS no_number
    FROM lines
    GROUP BY grp, item, {{ shape.keys | join(", ") }}
{% else %}
    SELECT grp, item, CAST(amount AS DOUBLE) AS amount, {{ weight }} AS weight, no_number FROM lines
{% endif %}
) AS sales
GROUP BY grp, item
{% endmacro %}

{% macro fault(worths, names) %}
SELECT concat(
    'value must be numbers under 10^29, and ', {{ names | literal }}, ' is not: a line has ''', min(no_number), '''.'
) AS fault
FROM {{ worths }}
HAVING count(no_number) > 0
{% endmacro %}

{# In: rules, their prefix tree with its covers, and the lines of their items. Out: rule, value, rhs_value.
   Covers and amounts meet a word at a time: a join of single baskets would hold them all in memory. #}
{% macro values(rules, nodes, covers, lines, factors, worths) %}
WITH wanted AS MATERIALIZED (SELECT node, items FROM {{ nodes }} WHERE items IN (SELECT items FROM {{ rules }})),
amounts AS (
    SELECT item, chunk, CAST(1 AS BIGINT) << place AS mask,
        sum({{ amount(factors) }}) * {{ bits.weight("chunk") }} AS amount
    FROM {{ lines }}
    GROUP BY item, chunk, place
),
sales AS (SELECT item, chunk, list({'mask': mask, 'amount': amount}) AS sales FROM amounts GROUP BY item, chunk),
-- Materialised, or the optimiser may join the lists first and copy them for each set.
words AS MATERIALIZED (
    SELECT node, item, chunk, word_0
    FROM {{ covers }} AS covers
    JOIN (SELECT node, unnest(items) AS item FROM wanted) AS mentions USING (node)
),
held AS (SELECT node, item, word_0, unnest(sales) AS sale FROM words JOIN sales USING (item, chunk)),
totals AS (SELECT node, item, sum(sale.amount) AS amount FROM held WHERE word_0 & sale.mask <> 0 GROUP BY node, item)
SELECT rule, CAST(sum(amount) AS DOUBLE) AS value,
    CAST(sum(CASE WHEN list_contains(rules.rhs, totals.item) THEN amount END) AS DOUBLE) AS rhs_value
FROM {{ rules }} AS rules
JOIN wanted USING (items)
JOIN totals USING (node)
-- A macro looks for a fault only in a table that it reads.
WHERE EXISTS (SELECT 1 FROM {{ worths }})
GROUP BY rule
{% endmacro %}
