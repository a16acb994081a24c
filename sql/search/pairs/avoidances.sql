{% from "search/pairs/band.sql" import band %}
-- In: the encoded items. Out: the most negative tables that each one could form with each band of
-- partners: it never meets the band's commonest. Where the two must meet, the count is unknown.
WITH bands AS (
    SELECT grp, {{ band("mentions") }} AS band, max(mentions) AS commonest, max(item) AS last, count(*) AS partners
    FROM {{ items }}
    GROUP BY grp, band
)
SELECT *, CASE WHEN lhs_count + rhs_count <= n THEN 0 END AS count
FROM (
    SELECT item, grp, band, partners, n, floor,
        unnest([mentions, commonest]) AS lhs_count, unnest([commonest, mentions]) AS rhs_count
    FROM {{ items }} AS items
    JOIN bands USING (grp)
    JOIN {{ floors }} AS floors USING (grp)
    WHERE leads AND item < last
)
