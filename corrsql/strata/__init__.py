"""The stratified check: whether a rule still holds within each store, month or basket size."""
