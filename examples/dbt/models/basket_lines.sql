-- The lines to mine. Filters and joins belong here, since the macros take no `where`.
{{ config(materialized="view") }}
SELECT invoice, store, product, aisle
FROM {{ source("shop", "sales") }}
JOIN {{ source("shop", "products") }} USING (product)
WHERE price > 0
