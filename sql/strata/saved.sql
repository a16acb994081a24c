-- In: the numbered tables that were saved with a result, and some of its rows. Out: those rows' tables.
SELECT saved.* EXCLUDE (corrsql_rule)
FROM {{ saved }} AS saved
SEMI JOIN {{ rows }} AS result ON result.lhs = saved.lhs AND result.rhs = saved.rhs
{% for column in by %}
    AND result.{{ column | identifier }} IS NOT DISTINCT FROM saved.{{ column | identifier }}
{% endfor %}
ORDER BY saved.corrsql_rule ASC
