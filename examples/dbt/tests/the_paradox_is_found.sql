-- The demo shop plants one: ice cream and sorbet go together over all stores, and compete in each.
SELECT 'missing' AS paradox
WHERE NOT EXISTS (
    FROM {{ ref("product_rules") }} WHERE bought = 'sorbet' AND also_bought = 'ice cream' AND verdict = 'reverses'
)
