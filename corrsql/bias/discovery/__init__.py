"""Finds what to adjust for, where the user has not said."""
