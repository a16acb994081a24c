{% from "finishing/shown.sql" import figures, groups %}
-- In: ranked itemsets. Out: the result, in the same order, with the items' names.
SELECT {{ groups(by) }}{{ sets.names("ranked.members") }} AS itemset{{ figures(columns) }}
FROM {{ ranked }} AS ranked, {{ dictionary }} AS dictionary
