{# The choice between FP-growth and Eclat. FP-growth wins where its rows merge and Eclat's bitsets are long. #}
{% from "transactions/basket_masks.sql" import words %}

{# What the items' frequencies tell. Out: one row: the `most_items` of a group, or 0 if masks cannot hold them;
   the number of `baskets`; and whether FP-growth `may_suit`. Rows can merge only if most lines are of common
   items. Far fewer baskets repay it if it can prune to the `closed` sets. #}
{% macro first_look(items, groups, closed, most_places) %}
WITH shares AS (
    SELECT grp, lines, least(greatest(CAST(mentions AS DOUBLE) / n, 1e-9), 1 - 1e-9) AS share
    FROM {{ items }} AS items
    JOIN {{ groups }} AS groups USING (grp)
),
sized AS (
    SELECT count(*) AS items, sum(lines) AS lines, sum(lines * share) AS common_lines,
        sum(lines) / sum(share) AS baskets,
        -- About as many different baskets as there would be of independent items.
        exp(least(-sum(share * ln(share) + (1 - share) * ln(1 - share)), 50)) AS variety
    FROM shares
    GROUP BY grp
)
SELECT CASE WHEN max(items) <= {{ most_places }} THEN max(items) ELSE 0 END AS most_items, sum(baskets) AS baskets,
    coalesce(
        max(items) <= {{ most_places }} AND sum(common_lines) >= 0.3 * sum(lines)
            AND max(least(baskets, variety)) >= {{ 2000 if closed else 100000 }},
        FALSE
    ) AS may_suit
FROM sized
{% endmacro %}

{# What the gathered masks tell. Out: whether FP-growth `suits`: they merge to a third of the baskets, when cut
   down to the commonest items that make three quarters of the lines. For `maximal` sets they need not, since it
   alone can look ahead to a branch's longest set. #}
{% macro second_look(first_look, masks, items, maximal) %}
WITH ranked AS (
    SELECT item, sum(lines) OVER (PARTITION BY grp ORDER BY lines DESC, item DESC ROWS UNBOUNDED PRECEDING)
        / sum(lines) OVER (PARTITION BY grp) AS share_so_far
    FROM {{ items }}
),
commonest AS (
    SELECT grp, {{ words(masks.width, "bit_or(bit_#) AS common_#") }}
    FROM {{ masks.places }} AS places
    JOIN ranked USING (item)
    WHERE share_so_far <= 0.75
    GROUP BY grp
),
cut AS (
    SELECT DISTINCT grp, {{ words(masks.width, "items_# & common_# AS items_#") }}
    FROM {{ masks.baskets }} AS baskets
    JOIN commonest USING (grp)
)
SELECT may_suit{{ " AND 3 * different <= baskets" if not maximal }} AS suits
FROM {{ first_look }} AS first_look, (SELECT count(*) AS different FROM cut) AS counted
{% endmacro %}
