{# Keeps the candidates that lie within no other; for `closed` sets, within no other of the same count.

   The candidates serve as baskets here, each with its length as its stratum, and each is counted among them.
   A node's `own` items stand for it, since those that it carries come with them in every basket. #}
{% import "counting/words.sql" as bits %}

{# Out: the candidates, less those that are just one item short of another. Most inner ones are, and this is far
   cheaper than counting them. #}
{% macro unshadowed(candidates, in_doubt, sets, dictionary, closed) %}
SELECT *
FROM {{ candidates }} AS candidates
ANTI JOIN (
    SELECT grp, count, {{ sets.remove("members", "member") }} AS members
    FROM (
        SELECT grp, count, members, unnest({{ sets.members("members") }}) AS member
        FROM {{ candidates }} AS candidates, {{ dictionary }} AS dictionary
        WHERE {{ in_doubt }}
    ) AS mentions
) AS shadows USING (grp, members{{ ", count" if closed }})
{% endmacro %}

{# Out: node, `length`, and its `items` and its `own` as lists of members. Only those of one `family` are
   compared: for closed sets, it is their count. #}
{% macro listed(candidates, in_doubt, sets, dictionary, closed) %}
SELECT node, grp, {{ "count" if closed else "0" }} AS family, {{ sets.length("members") }} AS length, members,
    {{ sets.members("members") }} AS items, {{ sets.members("own") }} AS own
FROM {{ candidates }} AS candidates, {{ dictionary }} AS dictionary
WHERE {{ in_doubt }}
{% endmacro %}

{# Out: a number for each member in each family, the rarest first. Only those in two candidates have one. #}
{% macro items(listed) %}
SELECT CAST(row_number() OVER (ORDER BY holders ASC) AS INTEGER) AS item, grp, family, member
FROM (
    SELECT grp, family, member, count(*) AS holders
    FROM (SELECT grp, family, unnest(items) AS member FROM {{ listed }}) AS mentions
    GROUP BY grp, family, member
) AS counted
WHERE holders > 1
{% endmacro %}

{# Like candidates are put side by side, so that a cover has few words. #}
{% macro words(listed, items, sets) %}
{% set baskets = "(SELECT length AS stratum, 1 AS weight, grp, family, members, items FROM %s)" % listed %}
{% set order = "grp ASC, family ASC, %s ASC" % sets.sort_key("members") %}
WITH mentions AS (
    SELECT grp, family, unnest(items) AS member, chunk, place
    FROM ({{ bits.slots(baskets, weighted=false, order=order) }}) AS slots
)
{{ bits.pack("(SELECT item, chunk, place FROM mentions JOIN %s AS items USING (grp, family, member))" % items) }}
{% endmacro %}

{# Out: the candidates whose own `items` are each in another too. #}
{% macro doubtful(listed, items) %}
SELECT node AS candidate, max(length) AS length, list_sort(list(item), 'ASC') AS items
FROM (SELECT node, grp, family, length, len(own) AS owned, unnest(own) AS member FROM {{ listed }}) AS mentions
JOIN {{ items }} AS items USING (grp, family, member)
GROUP BY node
HAVING count(*) = max(owned)
{% endmacro %}

{# In: the `covers` of the doubtful ones' `nodes`. Out: the candidates that lie within none of a greater length. #}
{% macro kept(candidates, doubtful, nodes, covers, sets, max_len) %}
SELECT grp, members, count
FROM {{ candidates }} AS candidates
{% if doubtful %}
ANTI JOIN (
    SELECT candidate AS node
    FROM {{ doubtful }} AS doubtful
    JOIN {{ nodes }} AS nodes USING (items)
    JOIN (SELECT node, max(chunk) AS chunk FROM {{ covers }} AS covers GROUP BY node) AS longest USING (node)
    WHERE {{ bits.stratum("chunk") }} > length
) AS inner_sets USING (node)
{% endif %}
{% if max_len %}
WHERE {{ sets.length("members") }} <= {{ max_len }}
{% endif %}
{% endmacro %}
