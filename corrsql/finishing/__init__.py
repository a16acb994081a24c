"""From tables of counts to a result: score, rank, cut, and put the names back."""
