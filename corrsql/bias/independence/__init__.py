"""Tests of conditional independence, on contingency tables."""
