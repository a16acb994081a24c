-- In: a result's numbered rows, and further columns by rule. Out: the result with them, in order.
SELECT result.* EXCLUDE (corrsql_rule)
{% if values %}
    , coalesce(amounts.value, 0) AS value
{% endif %}
{% if checks %}
    , checks.* EXCLUDE (rule)
{% endif %}
FROM {{ rows }} AS result
{% if values %}
LEFT JOIN {{ values }} AS amounts ON amounts.rule = result.corrsql_rule
{% endif %}
{% if checks %}
LEFT JOIN {{ checks }} AS checks ON checks.rule = result.corrsql_rule
{% endif %}
ORDER BY result.corrsql_rule ASC
