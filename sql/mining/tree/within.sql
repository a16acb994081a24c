-- In: itemsets with ids. Out: the pairs of them, alike in the columns `{{ alike | join(", ") }}`, of which one is
-- a proper subset of the other. A subset is compared only with the sets that hold its rarest item.
WITH mentions AS MATERIALIZED (
    SELECT id, {{ alike | join(", ") }}, unnest({{ sets.members("members") }}) AS member
    FROM {{ itemsets }}, {{ dictionary }} AS dictionary
),
popularity AS (
    SELECT {{ alike | join(", ") }}, member, count(*) AS sets FROM mentions GROUP BY ALL
),
-- The signature, one hashed bit an item, rules out most pairs before their items are compared.
signed AS MATERIALIZED (
    SELECT id, arg_min(member, sets) AS rarest, count(*) AS length,
        bit_or(CAST(1 AS BIGINT) << CAST(hash(member) % 63 AS INTEGER)) AS signature
    FROM mentions
    JOIN popularity USING ({{ alike | join(", ") }}, member)
    GROUP BY id
),
smaller AS (
    SELECT signed.*, {{ alike | join(", ") }} FROM signed JOIN {{ itemsets }} USING (id)
),
larger AS (SELECT * FROM mentions JOIN signed USING (id)),
likely AS MATERIALIZED (
    SELECT smaller.id AS subset, larger.id AS superset
    FROM larger
    JOIN smaller ON smaller.rarest = larger.member
{% for column in alike %}
        AND smaller.{{ column }} = larger.{{ column }}
{% endfor %}
    WHERE smaller.length < larger.length AND smaller.signature & ~larger.signature = 0
)
SELECT subset, superset
FROM likely
JOIN {{ itemsets }} AS subsets ON subsets.id = subset
JOIN {{ itemsets }} AS supersets ON supersets.id = superset
WHERE {{ sets.holds("supersets.members", "subsets.members") }}
