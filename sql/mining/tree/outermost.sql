{% from "mining/words/count.sql" import holding_all %}
{% set family = alike | join(", ") %}
-- In: distinct itemsets with ids. Out: those that lie within no other that is alike in
-- `{{ family }}`. The itemsets serve as baskets here, and each is counted among those that hold its
-- rarest item. One that has a count of 1 is held by itself alone.
WITH listed AS MATERIALIZED (
    SELECT id, {{ family }}, {{ sets.members("members") }} AS items FROM {{ itemsets }}, {{ dictionary }} AS dictionary
),
mentions AS NOT MATERIALIZED (SELECT *, unnest(items) AS item FROM listed),
popularity AS MATERIALIZED (
    SELECT row_number() OVER () AS parent, *
    FROM (SELECT {{ family }}, item, count(*) AS sets FROM mentions GROUP BY ALL)
),
doubtful AS MATERIALIZED (
    SELECT id, arg_min(parent, sets) AS parent
    FROM mentions
    JOIN popularity USING ({{ family }}, item)
    GROUP BY id
    HAVING min(sets) > 1
),
holders AS (
    SELECT parent, items, 1 AS weight
    FROM mentions
    JOIN (SELECT * FROM popularity WHERE parent IN (SELECT parent FROM doubtful)) AS rarest USING ({{ family }}, item)
),
words AS (
{% with baskets="holders", width=1 %}
{% include "mining/words/pack.sql" %}
{% endwith %}

),
wanted AS (SELECT id, parent, unnest(items) AS item, len(items) AS length FROM listed JOIN doubtful USING (id)),
counted AS ({{ holding_all("wanted", "words") }})
SELECT grp, members, count
FROM {{ itemsets }} AS itemsets
ANTI JOIN (SELECT id FROM counted WHERE count > 1) AS inner_sets USING (id)
{% if max_len %}
WHERE {{ sets.length("members") }} <= {{ max_len }}
{% endif %}
