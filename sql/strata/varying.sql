-- In: baskets, each once for each stratum that it is in. Out: one that is in two, if any is.
SELECT concat_ws(', ', {{ keys | join(", ") }}) AS basket,
    [{% for column in constants %}list_sort(list(DISTINCT CAST({{ column }} AS VARCHAR)), 'ASC', 'NULLS LAST'){{ ", " if not loop.last }}{% endfor %}] AS held
FROM {{ baskets }} AS baskets
SEMI JOIN (
    SELECT grp, {{ keys | join(", ") }}
    FROM {{ baskets }}
    GROUP BY ALL
    HAVING count(*) > 1
    ORDER BY ALL
    LIMIT 1
) AS torn USING (grp, {{ keys | join(", ") }})
GROUP BY {{ keys | join(", ") }}
