"""What a column holds, by its name and its values: one answer for every part of corrsql."""
