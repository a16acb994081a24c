{# The two miners that Apriori replaced. Both make their candidates as they read the baskets, by
   extending each large itemset in a basket with the basket's later items. A table large_k has the
   large itemsets of k items, each as an `id`, its `parent` of k - 1 items, and its last `item`. #}

{% macro large(k, candidates, least) %}
CREATE TABLE large_{{ k }} AS
SELECT row_number() OVER () AS id, parent, item FROM {{ candidates }} GROUP BY parent, item HAVING count(*) >= {{ least }};
{% endmacro %}

{% macro first(least) %}
-- The joins are to run in the order in which they are written.
SET disabled_optimizers = 'join_order';
CREATE TABLE coded AS
SELECT basket, code AS item
FROM lines JOIN (SELECT item, row_number() OVER () AS code FROM lines GROUP BY item) USING (item);
{{ large(1, "(SELECT 0 AS parent, item FROM coded)", least) }}
{% endmacro %}

{# AIS (Agrawal, Imielinski and Swami 1993) keeps nothing between passes. It finds the large itemsets
   in each basket afresh, and extends them with large items. #}
{% macro ais(k, least) %}
CREATE OR REPLACE TABLE items AS SELECT basket, id, item FROM coded JOIN large_1 USING (item);
CREATE OR REPLACE TABLE held AS FROM items;
{% set candidates %}(
    SELECT basket, held.id AS parent, items.item FROM held JOIN items USING (basket) WHERE items.item > held.item
){% endset %}
{% for length in range(2, k) %}
CREATE OR REPLACE TABLE held AS
SELECT basket, id, item FROM {{ candidates }} JOIN large_{{ length }} USING (parent, item);
{% endfor %}
{{ large(k, candidates, least) }}
{% endmacro %}

{# SETM (Houtsma and Swami 1993) stores every candidate with its basket, sorts those by itemset to
   count them, and sorts the large ones back by basket for the next join. #}
{% macro setm(k, least) %}
{% if k == 2 %}
CREATE TABLE held AS SELECT basket, id, item FROM coded JOIN large_1 USING (item) ORDER BY basket;
{% endif %}
CREATE OR REPLACE TABLE candidates AS
SELECT basket, held.id AS parent, coded.item FROM held JOIN coded USING (basket) WHERE coded.item > held.item
ORDER BY parent, coded.item;
{{ large(k, "candidates", least) }}
CREATE OR REPLACE TABLE held AS
SELECT basket, id, item FROM candidates JOIN large_{{ k }} USING (parent, item) ORDER BY basket;
{% endmacro %}
