-- In: basket lines and their groups. Out: the lines that are in a basket, with its group's number.
SELECT lines.*, {{ "groups.grp" if by else "0" }} AS grp
FROM {{ lines }} AS lines
{% if by %}
JOIN {{ groups }} AS groups ON
    {% for column in by %}{{ " AND " if not loop.first }}lines.{{ column }} IS NOT DISTINCT FROM groups.{{ column }}{% endfor %}

{% endif %}
WHERE {{ keys | join(" IS NOT NULL AND ") }} IS NOT NULL{{ " AND weight > 0" if weighted }}
