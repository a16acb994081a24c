-- In: the taxonomy's entries. Out: the names of which one lies above the other, both ways round.
SELECT DISTINCT one.name, other.name AS relative
FROM {{ entries }} AS one
JOIN {{ entries }} AS other ON other.path = one.path AND other.name <> one.name
