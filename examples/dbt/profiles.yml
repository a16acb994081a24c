shop:
  target: local
  outputs:
    local:
      type: duckdb
      path: shop.duckdb
