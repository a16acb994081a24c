-- In: numbered itemsets. Out: the items' names, for each number that a rule's side can be.
SELECT id AS member, {{ sets.names("known.members") }} AS name FROM {{ known }} AS known, {{ dictionary }} AS dictionary
