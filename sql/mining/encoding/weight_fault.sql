-- In: weighted basket lines. Out: one basket whose weight is not a single whole number, if any.
SELECT concat_ws(', ', {{ keys | join(", ") }}) AS basket,
    CAST(min(weight) AS VARCHAR) AS least, CAST(max(weight) AS VARCHAR) AS greatest,
    count(weight) < count(*) AS missing
FROM {{ lines }}
WHERE {{ keys | join(" IS NOT NULL AND ") }} IS NOT NULL
GROUP BY {{ (by + keys) | join(", ") }}
HAVING count(weight) < count(*) OR min(weight) <> max(weight)
    OR NOT min(weight) BETWEEN 0 AND {{ heaviest }} OR min(weight) <> floor(min(weight))
ORDER BY {{ keys | join(", ") }}
LIMIT 1
