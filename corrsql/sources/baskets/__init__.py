"""Reads a source's rows as baskets."""
