-- Each store's five best pairs of aisles.
FROM corrsql_pairs('{{ ref("basket_lines") }}', basket := 'invoice', item := 'aisle', by := 'store', top := 5)
