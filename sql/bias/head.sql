SELECT * FROM {{ rows }} LIMIT {{ most }}
