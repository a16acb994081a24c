{% from "bias/macros.sql" import context_text %}
-- For the report's prose: the adjusted average that rests on the smallest part of its group's
-- rows, and how well all the treatment values match at once. In: groups, adjusted.
SELECT
    groups.arm,
    {{ context_text(context) }} AS context,
    groups.n,
    adjusted.effective_n,
    min(adjusted.matched_share) OVER () AS least_share
FROM {{ adjusted }} AS adjusted
JOIN {{ groups }} AS groups ON groups.grp = adjusted.grp AND groups.arm = adjusted.treatment
ORDER BY adjusted.effective_n / groups.n NULLS LAST, groups.grp, groups.arm
LIMIT 1
