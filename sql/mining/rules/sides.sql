{% from "mining/rules/allowed.sql" import sides %}
-- In: the tally of items. Out: for every item of every group, the sides on which it may stand.
SELECT grp,
    {{ sides(left, right) }}
FROM {{ tally }}
