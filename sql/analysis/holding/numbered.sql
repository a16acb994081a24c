-- In: a result's rows, in order. Out: the same, numbered.
SELECT row_number() OVER () AS corrsql_rule, * FROM ({{ rows }})
