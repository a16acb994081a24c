-- In: paths. Out: every frequent itemset, by taking or leaving each carried item in turn.
WITH RECURSIVE choices AS (
    SELECT grp, count, members, carried, TRUE AS fresh
    FROM {{ paths }}
    WHERE {{ sets.length("carried") }} > 0
    UNION ALL
    SELECT grp, count,
        CASE WHEN take THEN {{ sets.add("members", sets.first("carried")) }} ELSE members END,
        {{ sets.rest("carried") }}, take
    FROM choices, (VALUES (TRUE), (FALSE)) AS options (take)
    WHERE {{ sets.length("carried") }} > CASE WHEN take THEN 0 ELSE 1 END
{% if max_len %}
        AND {{ sets.length("members") }} < {{ max_len }}
{% endif %}
),
found AS (
    SELECT grp, count, members FROM {{ paths }} WHERE {{ sets.length("carried") }} = 0
    UNION ALL
    SELECT grp, count, members FROM choices WHERE fresh
)
SELECT grp, {{ sets.tidy("members") }} AS members, count
FROM found
WHERE {{ sets.length("members") }} {{ "BETWEEN 1 AND %s" % max_len if max_len else "> 0" }}
