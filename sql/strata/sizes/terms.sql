-- In: parts. Out: each part with every choice of the rule's other items, and the number chosen.
SELECT node, grp, CAST(bit_count(choice) AS INTEGER) AS chosen,
    list_sort(list_concat(held, list_filter(free, lambda item, place: (choice >> (place - 1)) & 1 = 1)), 'ASC') AS items
FROM (SELECT *, unnest(range(CAST(1 AS BIGINT) << len(free))) AS choice FROM {{ parts }})
