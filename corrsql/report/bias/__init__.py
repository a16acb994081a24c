"""The account of a bias analysis, in words."""
