"""The methods of `Baskets`, a file to each family."""
