-- In: a result's numbered rows, and their new scores. Out: the same rules, in the same order.
SELECT {% for column in by %}result.{{ column | identifier }}, {% endfor %}result.lhs, result.rhs,
    {% for column in columns %}scored.{{ column | identifier }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ rows }} AS result
JOIN {{ scored }} AS scored USING (corrsql_rule)
ORDER BY corrsql_rule ASC
