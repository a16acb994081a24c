"""Reads the user's query into a study: its rows, its groups, and the role of each column."""
