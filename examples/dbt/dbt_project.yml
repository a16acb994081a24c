# Builds rules from the demo shop. In this folder:
#
#   corrsql demo --write .
#   corrsql install shop.duckdb
#   dbt build
name: shop
profile: shop

flags:
  send_anonymous_usage_stats: false

models:
  shop:
    +materialized: table
