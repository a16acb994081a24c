version: 2

sources:
  - name: shop
    schema: main
    tables:
      - name: sales
      - name: products

models:
  - name: product_rules
    description: What else is bought with some products, checked against the stores.
    columns:
      - name: also_bought
        data_tests: [not_null]
      - name: verdict
        data_tests:
          - accepted_values:
              arguments:
                values: [holds, weakens, vanishes, reverses, mixed, appears, negligible, inconclusive, none]
  - name: aisle_pairs
    description: The aisles that are most often visited together, in each store.
    columns:
      - name: store
        data_tests: [not_null]
