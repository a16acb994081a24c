-- In: rules or pairs. Out: the same, with the columns by which the stratified check knows them.
SELECT row_number() OVER () AS corrsql_rule, grp AS corrsql_grp, * FROM {{ rows }}
