-- The plug-in entropy, in nats, of each set of variables, and how many of its cells are filled.
-- In: for each set, a contingency table that holds it.
{% for counts, variables in sets %}
SELECT {{ loop.index0 }} AS position, ln(sum(n)) - sum(n * ln(n)) / sum(n) AS nats, count(*) AS cells
FROM (SELECT sum(n) AS n FROM {{ counts }} GROUP BY ({{ variables | join(", ", "key") }}))
{{ "UNION ALL" if not loop.last else "ORDER BY position" }}
{% endfor %}
