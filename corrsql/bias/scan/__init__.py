"""Scans a table for the comparisons and trends that another column reverses or erases."""
