-- In: freshly packed words, and growing nodes. Out: those nodes' words.
SELECT nodes.node, words.* EXCLUDE (item)
FROM {{ words }} AS words
JOIN {{ nodes }} AS nodes USING (parent, item)
