-- In: the counts of single items. Out: the frequent ones, as nodes numbered like their items.
-- An item is perfect when every basket of its parent holds it. It then goes with any of the
-- parent's other extensions at no loss of count, so the search need not branch on it.
SELECT item AS node, roots.node AS parent, item, counted.count, items.min_count,
    {{ "counted.count = roots.count" if carry else "FALSE" }} AS perfect,
    CAST(NULL AS INTEGER) AS sibling
FROM {{ counted }} AS counted
JOIN {{ items }} AS items USING (item)
JOIN {{ roots }} AS roots ON roots.grp = items.grp
WHERE counted.count >= items.min_count
