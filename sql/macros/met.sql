-- In: counted pairs, as a level of the tree. Out: the same, as the search for pairs takes them.
SELECT parent AS first_item, item AS second_item, count FROM {{ counted }}
