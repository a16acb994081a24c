-- In: the encoded items. Out: each group's commonest ones that may start a pair: at least
-- {{ at_least }}, and as many as make up a share of its lines, up to {{ at_most }}.
SELECT item
FROM {{ items }}
WHERE leads
WINDOW commoner AS (PARTITION BY grp ORDER BY item DESC ROWS UNBOUNDED PRECEDING)
QUALIFY row_number() OVER commoner <= CASE
    WHEN sum(lines) OVER commoner <= {{ share }} * sum(lines) OVER (PARTITION BY grp) THEN {{ [at_most, at_least] | max }}
    ELSE {{ at_least }}
END
