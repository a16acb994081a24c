{# Out: one row: the `size` of the largest group's items, or 0 if masks cannot hold them; and whether FP-growth
   `suits` the search better than Eclat does.

   FP-growth lives on rows that merge, which they do where most lines are of common items. It then wins if there
   are many different baskets, which make long bitsets; far fewer will do if it can prune to the `closed` sets. #}
{% macro choice(items, groups, closed, most_places) %}
WITH shares AS (
    SELECT grp, lines, least(greatest(CAST(mentions AS DOUBLE) / n, 1e-9), 1 - 1e-9) AS share
    FROM {{ items }} AS items
    JOIN {{ groups }} AS groups USING (grp)
),
sized AS (
    SELECT count(*) AS size, sum(lines) AS lines, sum(lines * share) AS common_lines,
        -- There are no more different baskets than their entropy allows.
        least(sum(lines) / sum(share), exp(least(-sum(share * ln(share) + (1 - share) * ln(1 - share)), 50)))
            AS different
    FROM shares
    GROUP BY grp
)
SELECT CASE WHEN max(size) <= {{ most_places }} THEN max(size) ELSE 0 END AS size,
    coalesce(
        max(size) <= {{ most_places }} AND sum(common_lines) >= 0.3 * sum(lines)
            AND max(different) >= {{ 1000 if closed else 100000 }},
        FALSE
    ) AS suits
FROM sized
{% endmacro %}

{% macro counts(counted) %}
SELECT item, count FROM {{ counted }}
{% endmacro %}
