-- In: coded lines. Out: those of the item numbered {{ first }} and the later ones.
SELECT * FROM {{ lines }} WHERE item >= {{ first }}
