SELECT row_number() OVER () AS id, * FROM {{ itemsets }}
