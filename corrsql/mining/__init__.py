"""The searches: frequent itemsets, rules, and what scores best by a measure."""
