"""Support counts: of all pairs, and of given itemsets and rules."""
