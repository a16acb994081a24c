-- In: rules. Out: the sets in some of their columns.
{% for side in sides %}
{{ "UNION ALL " if not loop.first }}SELECT {{ side }} AS items FROM {{ rules }}
{% endfor %}
