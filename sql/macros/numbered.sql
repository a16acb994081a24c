-- In: rows of groups. Out: the same, numbered, and with `grp` as the stratified check knows it too.
SELECT row_number() OVER () AS {{ name }}, grp AS corrsql_grp, * FROM {{ rows }}
