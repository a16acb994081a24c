-- In: scored rows. Out: the best of each group, best first, with ties broken by the items.
{% set ranking %}{{ order | join(", ") }}{% for key in sides.values() %}, {{ key }} ASC{% endfor %}{% endset %}
SELECT {% for column in by %}groups.group_{{ loop.index }} AS corrsql_group_{{ loop.index }}, {% endfor %}

    {{ sides | join(", ") }}, {% for column in columns %}scored.{{ column | identifier }}{{ ", " if not loop.last }}{% endfor %}

FROM {{ scored }} AS scored
{% if by %}
JOIN (SELECT * EXCLUDE (n, min_count, left_out) FROM {{ groups }}) AS groups USING (grp)
{% if top %}
QUALIFY row_number() OVER (PARTITION BY grp ORDER BY {{ ranking }}) <= {{ top }}
{% endif %}
{% endif %}
ORDER BY {{ "grp ASC, " if by }}{{ ranking }}
{% if top and not by %}
LIMIT {{ top }}
{% endif %}
