{# The value of each rule's items, in the baskets that hold them all. #}
{% import "counting/words.sql" as bits %}

{% macro amount(factors) -%}
({% for factor in factors %}{{ " * " if not loop.first }}TRY_CAST({{ factor }} AS DOUBLE){% endfor %})
{%- endmacro %}

{# Out: grp, name; its `mean` value in a line, or `by_basket` in a basket; the `worth` that it may have in some rule's
   baskets, which is up to twice that; and its `total`. #}
{% macro worths(lines, shape, factors, by_basket) %}
SELECT grp, item AS name, sum(amount * weight) / sum(weight) AS mean,
    least(2 * abs(avg(amount)), max(amount)) AS worth, sum(amount * weight) AS total
FROM (
{% if by_basket %}
    SELECT grp, item, sum({{ amount(factors) }}) AS amount,
        {{ "max(CAST(weight AS BIGINT))" if shape.weighted else 1 }} AS weight
    FROM {{ lines }}
    GROUP BY grp, item, {{ shape.keys | join(", ") }}
{% else %}
    SELECT grp, item, {{ amount(factors) }} AS amount, {{ "CAST(weight AS BIGINT)" if shape.weighted else 1 }} AS weight
    FROM {{ lines }}
{% endif %}
) AS sales
GROUP BY grp, item
{% endmacro %}

{# A cast that failed would abort the user's transaction, so a value that is no number is sought first. #}
{% macro fault(lines, factors, names) %}
SELECT concat(
    'value must be numbers under 10^29, and ', {{ names | literal }}, ' is not: a line has ''',
    min(concat_ws(' * ', {{ factors | join(", ") }})), '''.'
) AS fault
FROM {{ lines }}
WHERE {{ factors | join(" IS NOT NULL AND ") }} IS NOT NULL AND NOT coalesce(abs({{ amount(factors) }}) < 1e29, FALSE)
HAVING count(*) > 0
{% endmacro %}

{# In: rules, their prefix tree with its covers, and the lines of their items. Out: rule, value, rhs_value.
   Covers and amounts meet a word at a time: a join of single baskets would hold them all in memory. #}
{% macro values(rules, nodes, covers, lines, factors) %}
WITH wanted AS MATERIALIZED (SELECT node, items FROM {{ nodes }} WHERE items IN (SELECT items FROM {{ rules }})),
amounts AS (
    -- Decimals add up exactly, in any order.
    SELECT item, chunk, CAST(1 AS BIGINT) << place AS mask,
        sum(TRY_CAST({{ amount(factors) }} AS DECIMAL(38, 9))) * {{ bits.weight("chunk") }} AS amount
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
GROUP BY rule
{% endmacro %}
