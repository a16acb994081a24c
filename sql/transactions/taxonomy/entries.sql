-- In: each item's paths of categories. Out: what each path holds at the levels that are mined,
-- under a name that nothing else has. `kind` is NULL for the item itself.
WITH paths AS MATERIALIZED (SELECT row_number() OVER () AS path, item, parents FROM {{ paths }}),
entries AS (
{% for place in places %}
    {{ "UNION " if not loop.first }}SELECT path, item,
    {% if place == 0 %}
        CAST(NULL AS VARCHAR) AS kind, item AS word
    {% else %}
        {{ kinds[place] | literal }} AS kind, parents[{{ "least(%d, len(parents))" % place if edges else place }}] AS word
    {% endif %}
    FROM paths
{% endfor %}
),
filled AS (SELECT * FROM entries WHERE word IS NOT NULL),
meanings AS (
    SELECT kind, word FROM filled
    UNION
    SELECT NULL, item FROM {{ sold }} ANTI JOIN filled USING (item)
),
shared AS (SELECT word FROM meanings GROUP BY word HAVING count(*) > 1)
SELECT *,
    CASE WHEN kind IS NOT NULL AND word IN (SELECT word FROM shared) THEN word || ' (' || kind || ')' ELSE word END AS name
FROM filled
