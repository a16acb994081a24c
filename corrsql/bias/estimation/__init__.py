"""The adjusted effects, by matching or by weighting, and the balance that they reach."""
