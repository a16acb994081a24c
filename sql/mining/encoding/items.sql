-- In: the tally. Out: each group's items that may be frequent, numbered in the order of search:
-- anchors first, then the rarest first, which keeps the lists of partners short.
WITH kept AS (
    SELECT tally.*, groups.min_count,
        {{ "name IN (SELECT name FROM %s)" % anchors if anchors else "TRUE" }} AS leads
    FROM {{ tally }} AS tally
    JOIN {{ groups }} AS groups USING (grp)
    WHERE mentions >= min_count
{% if allowed %}
        AND name IN (SELECT name FROM {{ allowed }})
{% endif %}
{% if required %}
        AND name NOT IN (SELECT name FROM {{ required }})
{% endif %}
{% if commonest %}
    ORDER BY leads DESC, mentions DESC, name ASC
    LIMIT {{ commonest }}
{% endif %}
)
SELECT CAST(row_number() OVER (ORDER BY leads DESC, mentions ASC, name ASC, grp ASC) AS INTEGER) AS item, *
FROM kept
