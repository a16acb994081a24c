-- In: numbered rules or pairs, and their stratified checks. Out: the two side by side.
SELECT * FROM {{ rows }} AS result LEFT JOIN {{ checks }} AS checks ON checks.rule = result.corrsql_rule
