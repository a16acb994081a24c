-- In: the numbered items. Out: one row of the sizes from which a strategy is chosen.
SELECT count(DISTINCT name) AS names, count(*) FILTER (WHERE leads) AS leaders,
    CAST(coalesce(sum(lines), 0) AS BIGINT) AS lines,
    CAST(coalesce(sum(mentions), 0) AS BIGINT) AS mentions
FROM {{ items }}
