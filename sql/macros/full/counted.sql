{% from "macros/faults/limits.sql" import stopped %}
{% from "mining/words/count.sql" import holding_all %}
-- In: one level's itemsets, and the members' words. Out: the frequent ones of Apriori's candidates.
-- The sets are lists, since a recursion cannot add a column at each level.
WITH level AS MATERIALIZED (SELECT grp, members FROM {{ level }}{{ " WHERE len(members) < %s" % max_len if max_len }}),
joined AS (
    SELECT one.grp, list_append(one.members, other.members[-1]) AS members
    FROM level AS one
    JOIN level AS other ON other.grp = one.grp AND other.members[:-2] = one.members[:-2] AND one.members[-1] < other.members[-1]
),
subsets AS (
    SELECT grp, members, list_concat(members[:omitted - 1], members[omitted + 1:]) AS subset
    FROM (SELECT *, unnest(range(1, len(members) - 1)) AS omitted FROM joined)
),
pruned AS (
    SELECT subsets.grp, subsets.members
    FROM subsets
    JOIN level ON level.grp = subsets.grp AND level.members = subsets.subset
    GROUP BY subsets.grp, subsets.members
    HAVING count(*) = len(subsets.members) - 2
),
candidates AS MATERIALIZED (
    SELECT row_number() OVER () AS id, * FROM pruned
    QUALIFY CASE
        WHEN count(*) OVER () <= {{ limit }} THEN TRUE
        ELSE error({{ stopped("count(*) OVER ()", "itemsets to test", limit, "Raise threshold or min_count, set max_len") }})
    END
),
wanted AS (SELECT id, grp AS parent, unnest(members) AS item, len(members) AS length FROM candidates),
found AS ({{ holding_all("wanted", words) }})
SELECT grp, members, count
FROM candidates
JOIN found USING (id)
JOIN {{ groups }} AS groups USING (grp)
WHERE count >= min_count
