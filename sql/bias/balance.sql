{% from "bias/macros.sql" import context_columns, contexts %}
-- The balance test of each context. In: groups, and the tests' results in the order of grp.
SELECT
    {{ context_columns(context) }}
    CAST({{ p | literal }} AS DOUBLE[])[groups.grp + 1] AS p,
    CAST({{ balanced | literal }} AS BOOLEAN[])[groups.grp + 1] AS balanced
FROM {{ contexts(groups) }}
ORDER BY groups.grp
