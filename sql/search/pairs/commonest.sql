-- In: the tally. Out: each group's commonest items: at least {{ at_least }}, and as many as make up
-- a share of its lines, up to {{ at_most }}.
SELECT *
FROM {{ tally }}
WINDOW commoner AS (PARTITION BY grp ORDER BY mentions DESC, name ASC ROWS UNBOUNDED PRECEDING)
QUALIFY row_number() OVER commoner <= {{ at_least }}
    OR (row_number() OVER commoner <= {{ at_most }} AND sum(lines) OVER commoner <= {{ share }} * sum(lines) OVER (PARTITION BY grp))
