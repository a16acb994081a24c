-- In: a result's placed rows. Out: one row for each item of each.
{% for side, is_list in sides.items() %}
{{ "UNION ALL " if not loop.first }}SELECT corrsql_rule AS rule, corrsql_grp AS grp, {{ loop.first | literal }} AS on_lhs, {{ "unnest(%s)" % side if is_list else side }} AS name
FROM {{ rows }}
WHERE corrsql_grp IS NOT NULL
{% endfor %}
