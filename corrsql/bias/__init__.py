"""HypDB (Salimi, Gehrke and Suciu, 2018): detects, explains and resolves bias in a GROUP BY.

`analysis.py` runs the rooms in order: query, discovery, estimation. `account/` tables the outcome.
"""
