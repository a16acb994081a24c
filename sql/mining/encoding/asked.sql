-- In: the tally of items, and texts that the user gave, each an item or the start of a column's
-- items. Out: the items that each text names, or NULL where it names none.
WITH names AS (SELECT DISTINCT name FROM {{ tally }})
SELECT asked, name
FROM (SELECT unnest(CAST({{ texts | literal }} AS VARCHAR[])) AS asked)
LEFT JOIN names ON {{ "name = TRY_CAST(asked AS DOUBLE)" if fractional else "CAST(name AS VARCHAR) = asked" }}
{% if prefixes %}
UNION ALL
SELECT prefix, name FROM (SELECT unnest({{ prefixes | literal }}) AS prefix) JOIN names ON starts_with(name, prefix)
{% endif %}
