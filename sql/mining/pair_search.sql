{# The search for the best pairs. Pairs are counted in lots, each that of some `parents`: the items
   whose pairs with later, commoner ones are wanted. #}
{% from "mining/bounds.sql" import reaches %}

{# Items fall in bands by their mentions, which double from one band to the next. #}
{% macro band(mentions) %}CAST(floor(log2({{ mentions }} + 0.5e0)) AS INTEGER){% endmacro %}

{# Out: the parents of a trial: each group's commonest items, `at_least` so many, and as many as make
   up a `share` of its lines, up to `at_most`. #}
{% macro commonest(items, share, at_least, at_most) %}
SELECT item
FROM {{ items }}
WHERE is_anchor
WINDOW commoner AS (PARTITION BY grp ORDER BY item DESC ROWS UNBOUNDED PRECEDING)
QUALIFY row_number() OVER commoner <= CASE
    WHEN sum(lines) OVER commoner <= {{ share }} * sum(lines) OVER (PARTITION BY grp)
        THEN {{ [at_most, at_least] | max }}
    ELSE {{ at_least }}
END
{% endmacro %}

{# Out: the parents whose pairs are still to be counted. #}
{% macro remaining(items, groups, tried, bands) %}
SELECT item
FROM {{ items }} AS items
JOIN {{ groups }} AS groups USING (grp)
WHERE is_anchor AND mentions >= groups.min_count
{% if bands %}
    AND item IN (SELECT item FROM {{ bands }})
{% endif %}
{% if tried %}
    AND item NOT IN (SELECT item FROM {{ tried }})
{% endif %}
{% endmacro %}

{# Out: the most negative tables that each item could form with each band of partners: it never
   meets the band's commonest. Where the two must meet, the count is unknown. #}
{% macro most_negative(items, floors) %}
WITH bands AS (
    SELECT grp, {{ band("mentions") }} AS band, max(mentions) AS commonest, max(item) AS last, count(*) AS partners
    FROM {{ items }}
    GROUP BY grp, band
)
SELECT *, CASE WHEN lhs_count + rhs_count <= n THEN 0 END AS count
FROM (
    SELECT item, grp, band, partners, n, floor, unnest([mentions, commonest]) AS lhs_count,
        unnest([commonest, mentions]) AS rhs_count
    FROM {{ items }} AS items
    JOIN bands USING (grp)
    JOIN {{ floors }} AS floors USING (grp)
    WHERE is_anchor AND item < last
)
{% endmacro %}

{# Out: for each item, the bands in which a partner could make a pair that reaches the floor. #}
{% macro bands(rated) %}
SELECT DISTINCT item, band, partners FROM {{ rated }} WHERE count IS NULL OR corrsql_merit IS NULL OR {{ reaches() }}
{% endmacro %}

{# Out: the most pairs that the parents can form: with their later items, within their `bands`, and
   in these `baskets` if only those that meet are wanted. #}
{% macro most_pairs(items, parents, bands, baskets) %}
SELECT least(
{% if baskets %}
    (SELECT sum(len(items) * (len(items) - 1) // 2) FROM {{ baskets }}),
{% elif bands %}
    (SELECT sum(partners) FROM {{ bands }}),
{% endif %}
    coalesce(sum(later), 0)
)
FROM (SELECT item, row_number() OVER (PARTITION BY grp ORDER BY item DESC) - 1 AS later FROM {{ items }}) AS items
WHERE item IN (SELECT item FROM {{ parents }})
{% endmacro %}

{# Out: the prefix of each item column that never has two values in one basket. #}
{% macro exclusive(lines, prefixes, keys) %}
WITH spans AS (
    SELECT prefix, min(item) <> max(item) AS several
    FROM {{ lines }} AS lines
    JOIN (SELECT unnest({{ prefixes | literal }}) AS prefix) AS columns ON starts_with(item, prefix)
    GROUP BY prefix, grp, {{ keys | join(", ") }}
)
SELECT prefix FROM spans GROUP BY prefix HAVING NOT bool_or(several)
{% endmacro %}

{# In: the items with their sides, and their exact counts. Out: all that a pair needs of an item. #}
{% macro counted_items(items, counts, groups) %}
SELECT item, grp, member, counts.count, mentions, n, on_lhs, on_rhs, exclusive
FROM {{ items }} AS items
JOIN {{ counts }} AS counts USING (item)
JOIN {{ groups }} AS groups USING (grp)
{% endmacro %}

{# Out: each parent with every later item of its group, or of its bands, even if they never meet. #}
{% macro with_disjoint(items, parents, met, bands) %}
SELECT one.item AS parent, other.item, coalesce(met.count, 0) AS count
FROM (SELECT * FROM {{ items }} SEMI JOIN {{ parents }}
    USING (item){{ " JOIN %s USING (item)" % bands if bands }}) AS one
JOIN {{ items }} AS other ON other.grp = one.grp
    AND one.item < other.item{{ " AND %s = one.band" % band("other.mentions") if bands }}
LEFT JOIN {{ met }} AS met ON met.parent = one.item AND met.item = other.item
WHERE coalesce(one.exclusive <> other.exclusive, TRUE)
{% endmacro %}

{# In: counted pairs. Out: the 2x2 table of each that lies on the side `sign` of independence, the way
   round that is allowed. Where both are, the names' order decides, unless `both_ways` are wanted. #}
{% macro tables(pairs, items, groups, related, sign, both_ways) %}
WITH pairs AS (
    SELECT one.grp, one.n, pairs.count, one.member AS one, one.count AS one_count, other.member AS other,
        other.count AS other_count,
        one.on_lhs AND other.on_rhs AS forwards, other.on_lhs AND one.on_rhs AS backwards
    FROM {{ pairs }} AS pairs
    JOIN {{ items }} AS one ON one.item = pairs.parent
    JOIN {{ items }} AS other ON other.item = pairs.item
{% if related %}
    ANTI JOIN {{ related }} AS related ON related.item = pairs.parent AND related.relative = pairs.item
{% endif %}
{% if groups %}
    JOIN {{ groups }} AS groups ON groups.grp = one.grp AND pairs.count >= groups.min_count
{% endif %}
{% if sign %}
    WHERE CAST(pairs.count AS DOUBLE) * one.n {{ sign }} CAST(one.count AS DOUBLE) * other.count
{% endif %}
),
turned AS (
{% if both_ways %}
    SELECT * FROM (SELECT *, unnest([FALSE, TRUE]) AS swapped FROM pairs)
    WHERE CASE WHEN swapped THEN backwards ELSE forwards END
{% else %}
    SELECT *, backwards AND (other < one OR NOT forwards) AS swapped FROM pairs WHERE forwards OR backwards
{% endif %}
)
SELECT grp, CASE WHEN swapped THEN other ELSE one END AS lhs, CASE WHEN swapped THEN one ELSE other END AS rhs, count,
    CASE WHEN swapped THEN other_count ELSE one_count END AS lhs_count,
    CASE WHEN swapped THEN one_count ELSE other_count END AS rhs_count, n
FROM turned
{% endmacro %}
