-- The rows, each with the numbers of its context (grp) and its treatment value (arm).
SELECT groups.grp, groups.arm, observed.*
FROM {{ rows }} AS observed
JOIN {{ groups }} AS groups
    ON observed.treatment IS NOT DISTINCT FROM groups.treatment
{% for column in context %}
    AND observed.{{ column.key }} IS NOT DISTINCT FROM groups.{{ column.key }}
{% endfor %}
