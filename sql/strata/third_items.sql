{# A third item as a cause: a hub that brings both sides, or the middle of a chain.

   If the sides meet only through it, then each is tied to it more closely than to the other. Only such an item is
   tried, so that a true link is not put down to something that merely follows it. #}
{% import "counting/words.sql" as bits %}
{% from "strata/causes.sql" import code %}

{% macro listed(side, is_list) %}{{ side if is_list else "[%s]" % side }}{% endmacro %}

{# How closely two sides are tied beyond the other causes: their partial correlation. #}
{% macro tie(table) -%}
({{ table }}.count - {{ table }}.expected) / nullif(sqrt(
    {{ table }}.by_chance / {{ table }}.n
    * ({{ table }}.n - {{ table }}.lhs_count) * ({{ table }}.n - {{ table }}.rhs_count)
), 0)
{%- endmacro %}

{# The upper limit, at three standard errors, of a share of so many baskets. #}
{% macro at_most(share, baskets) -%}
{{ share }} + 3 * sqrt(({{ share }} * (1 - {{ share }}) + 1 / {{ baskets }}) / {{ baskets }})
{%- endmacro %}

{# Out: test, and as `items` each couple of one item from each side, for the tests that still lean well positive. #}
{% macro couples(sides, expected) %}
SELECT test, list_sort([one, other], 'ASC') AS items
FROM (
    SELECT test, one, unnest(longer) AS other
    FROM (SELECT test, unnest(shorter) AS one, longer FROM {{ sides }} WHERE rule = test) AS halves
) AS couples
WHERE test IN (
    SELECT test
    FROM {{ expected }}
    WHERE count > expected AND pow(count - expected, 2) > 6 * expected * (1 - expected / least(lhs_count, rhs_count))
)
{% endmacro %}

{# Out: node, grp, the keys, size and weight, of a sample of the baskets that hold each couple, with at `most`
   so many lines between them. #}
{% macro holders(couples, nodes, covers, slots, keys, most) %}
WITH wanted AS MATERIALIZED (SELECT node FROM {{ nodes }} WHERE items IN (SELECT items FROM {{ couples }})),
rates AS (
    SELECT node, CAST(ceil(sum(bit_count(word_0)) / {{ most // 10 }}) AS BIGINT) AS every
    FROM {{ covers }} AS covers
    GROUP BY node
)
SELECT held.node, grp, {{ keys | join(", ") }}, size, {{ bits.weight("held.chunk") }} AS weight
FROM ({{ bits.unpack(covers, "wanted") }}) AS held
JOIN {{ slots }} AS slots ON slots.chunk = held.chunk AND slots.place = held.place
JOIN rates ON rates.node = held.node
WHERE {{ code(*keys) }} % every = 0
QUALIFY sum(size) OVER (PARTITION BY held.node ORDER BY {{ code(*keys) }} ASC) - size < {{ most }}
{% endmacro %}

{# Out: node, name, and the `excess` share of the couple's baskets that hold this item, beyond what their sizes give.
   An item can account for no more of the couple's count than that. `most_share` is the upper limit of its whole share.
   Items with a prefix of the `outcomes` are no causes. #}
{% macro companions(holders, lines, frequencies, shape, outcomes, least_excess) %}
{% set basket = ("grp, " if shape.grouped else "") ~ shape.keys | join(", ") %}
WITH held AS MATERIALIZED (
    SELECT DISTINCT {{ basket }}, item AS name
    FROM {{ lines }} AS lines
    SEMI JOIN {{ holders }} AS holders USING ({{ basket }})
    WHERE item IS NOT NULL{% for prefix in outcomes %} AND NOT starts_with(item, {{ prefix | literal }}){% endfor %}

),
totals AS (
    SELECT node, min(grp) AS grp, CAST(sum(weight) AS DOUBLE) AS baskets, CAST(count(*) AS DOUBLE) AS sampled,
        sum(weight * greatest(size - 2e0, 0)) / sum(weight) AS others
    FROM {{ holders }}
    GROUP BY node
),
counts AS (
    SELECT node, name, sum(weight) AS count
    FROM {{ holders }} AS holders
    JOIN held USING ({{ basket }})
    GROUP BY node, name
    HAVING sum(weight) > 2
),
shares AS (
    SELECT node, name, baskets, sampled, count / baskets AS share, 1 - exp(-others * line_share) AS usual
    FROM counts
    JOIN totals USING (node)
    JOIN (SELECT grp, name, mentions / sum(mentions) OVER (PARTITION BY grp) AS line_share FROM {{ frequencies }})
        AS frequencies USING (grp, name)
)
SELECT node, name, (share - usual) / (1 - usual) AS excess,
    {{ at_most("share", "sampled") }} AS most_share
FROM shares
WHERE share - usual > {{ least_excess | literal }} * (1 - usual) AND usual < 1
    AND baskets * pow(share - usual, 2) > 6 * usual * (1 - usual)
{% endmacro %}

{# Out: for the `most` likely third items of each test, a row for each `side`, whose items are `one`. #}
{% macro trials(couples, nodes, companions, rows, of_lists, most) %}
WITH sided AS MATERIALIZED (
    SELECT corrsql_rule AS test, grp, {{ listed("corrsql_lhs", of_lists) }} AS one,
        {{ listed("corrsql_rhs", of_lists) }} AS other
    FROM {{ rows }}
),
likely AS (
    SELECT test, name, CASE WHEN len(one) + len(other) = 2 THEN most_share ELSE 1e0 END AS most_share
    FROM (
        SELECT test, name, min(excess) AS excess, max(most_share) AS most_share, count(*) AS couples
        FROM {{ couples }} AS couples
        JOIN {{ nodes }} AS nodes USING (items)
        JOIN {{ companions }} AS companions USING (node)
        GROUP BY test, name
    ) AS found
    JOIN sided USING (test)
    WHERE NOT list_contains(one, name) AND NOT list_contains(other, name)
    QUALIFY row_number() OVER (PARTITION BY test ORDER BY couples DESC, round(excess, 9) DESC, name ASC) <= {{ most }}
)
SELECT test, grp, name, most_share, unnest([1, 2]) AS side, unnest([sided.one, sided.other]) AS one
FROM likely
JOIN sided USING (test)
{% endmacro %}

{# Out: test, name, and the `items` of each pair and third item, if that is among the counted `items` too. #}
{% macro triples(trials, sides, items) %}
SELECT trials.test, trials.name, list_sort(list_append(sides.items, items.item), 'ASC') AS items
FROM {{ trials }} AS trials
JOIN {{ sides }} AS sides ON sides.rule = trials.test
JOIN {{ items }} AS items ON items.grp = trials.grp AND items.name = trials.name
WHERE side = 1 AND len(sides.items) = 2
{% endmacro %}

{# Out: the trials, with the share of those triples from all the baskets, and not from a sample. #}
{% macro counted(trials, triples, nodes, counts, expected) %}
SELECT trials.* REPLACE (coalesce({{ at_most("share", "baskets") }}, most_share) AS most_share)
FROM {{ trials }} AS trials
LEFT JOIN (
    SELECT triples.test, name, CAST(coalesce(held, 0) AS DOUBLE) / count AS share, CAST(count AS DOUBLE) AS baskets
    FROM {{ triples }} AS triples
    JOIN {{ nodes }} AS nodes USING (items)
    LEFT JOIN (SELECT node, sum(count) AS held FROM {{ counts }} GROUP BY node) AS counts USING (node)
    JOIN {{ expected }} AS tests ON tests.test = triples.test
) AS shares ON shares.test = trials.test AND shares.name = trials.name
{% endmacro %}

{# Out: how closely the sides of each of some rows are tied, as they stand and the other way round; with the share of
   the left side's baskets that is `seen` to hold the right side, the `usual` one by the other causes, and the
   `overall`. #}
{% macro ties(rows, of_lists, sides, expected) %}
{% for left, right in (("lhs", "rhs"), ("rhs", "lhs")) %}
{{ "UNION ALL" if not loop.first }}
SELECT result.grp, {{ listed("corrsql_" ~ left, of_lists) }} AS one,
    {{ listed("corrsql_" ~ right, of_lists) }} AS other,
    {{ tie("tests") }} AS tie, CAST(tests.count AS DOUBLE) / nullif(result.{{ left }}_count, 0) AS seen,
    least(tests.expected / nullif(result.{{ left }}_count, 0), 0.999e0) AS usual,
    least(CAST(result.{{ right }}_count AS DOUBLE) / nullif(result.n, 0), 0.999e0) AS overall
FROM {{ rows }} AS result
JOIN {{ sides }} AS sides ON sides.rule = result.corrsql_rule
JOIN {{ expected }} AS tests ON tests.test = sides.test
{% endfor %}
{% endmacro %}

{# Out: the links that are not among the `ties`, as rules to be counted. #}
{% macro links(trials, ties) %}
SELECT row_number() OVER (ORDER BY grp ASC, corrsql_lhs ASC, name ASC) AS corrsql_rule, grp, corrsql_lhs,
    [name] AS corrsql_rhs
FROM (
    SELECT DISTINCT grp, one AS corrsql_lhs, name
    FROM {{ trials }} AS trials
    ANTI JOIN {{ ties }} AS ties ON ties.grp = trials.grp AND ties.one = trials.one AND ties.other = [trials.name]
) AS missing
{% endmacro %}

{# Out: test, cause, and the `full_factor` of the third item that accounts for most. It parts the baskets in two, and
   in each part the sides' lifts multiply. It may be an effect of both, so its `factor` can take a lift away but not
   reverse it. It `is_bypassed` if the sides surely meet in the other part more often than expected; or if they are
   tied to each other nearly as closely as to it, as in a matching set, where any item could pass for the hub. #}
{% macro factors(trials, ties, expected, prefix, then, labels) %}
{% set item = "CAST(tried.name%s AS VARCHAR)" % (".name" if then else "") %}
WITH links AS MATERIALIZED (
    SELECT test, name, side, max(tie) AS tie, max(seen) AS seen, max(usual) AS usual, max(overall) AS overall,
        max(most_share) AS most_share
    FROM {{ trials }} AS trials
    JOIN {{ ties }} AS ties ON ties.grp = trials.grp AND ties.one = trials.one AND ties.other = [trials.name]
    WHERE usual > 0
    GROUP BY test, name, side
),
tried AS (
    SELECT one.test, one.name, one.most_share, own.count / own.expected AS lift,
        {{ tie("own") | indent(8) }} > 0.9 * greatest(one.tie, other.tie) AS is_as_close,
        one.seen * other.seen / (one.usual * other.usual) AS lift_with,
        (1 - one.seen) * (1 - other.seen) / ((1 - one.usual) * (1 - other.usual)) AS lift_without,
        -- The odds of the item where both sides are likely.
        one.usual / (1 - one.usual) * other.usual / (1 - other.usual) * (1 - one.overall) / one.overall AS odds
    FROM (SELECT * FROM links WHERE side = 1) AS one
    JOIN (SELECT * FROM links WHERE side = 2) AS other ON other.test = one.test AND other.name = one.name
    JOIN {{ expected }} AS own ON own.test = one.test
    WHERE round(least(one.tie, other.tie), 9) > round({{ tie("own") }}, 9)
)
SELECT test, concat({{ prefix | literal }}, {{ "coalesce(labels.label, %s)" % item if labels else item }}) AS cause,
    full_factor, least(full_factor, lift) AS factor,
    is_as_close OR (1 - most_share) * lift > lift_without / (1 + odds) AS is_bypassed
FROM (
    -- The baskets with the item can account for no more of the count than they hold. And where the sides surely meet
    -- in the others over twice as often as expected, the item does not stand between them, and that much is left.
    SELECT *, least(
        least(odds * lift_with / (1 + odds), most_share * lift) + lift_without / (1 + odds),
        CASE WHEN most_share < 1 THEN 2 * lift_without / (1 + odds) / (1 - most_share) END
    ) AS full_factor
    FROM tried
) AS tried
{% if labels %}
LEFT JOIN {{ labels }} AS labels ON labels.item = {{ item }}
{% endif %}
WHERE full_factor > 1
QUALIFY row_number() OVER (PARTITION BY test ORDER BY round(full_factor, 9) DESC, tried.name ASC) = 1
{% endmacro %}
