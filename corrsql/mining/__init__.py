"""Frequent itemsets and rules: encoded baskets in, tables of whole counts out."""
