-- In: some names, and the catalogue. Out: one row, with those of them that it has as an itemset.
SELECT coalesce({{ sets.gather("member") }}, {{ sets.empty() }}) AS members
FROM {{ catalogue }}
{% if names %}
WHERE name IN (SELECT name FROM {{ names }})
{% endif %}
