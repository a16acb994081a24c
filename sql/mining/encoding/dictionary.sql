-- In: the catalogue. Out: one row of lookup lists, which turn itemsets back into names.
{{ sets.dictionary(catalogue) }}
