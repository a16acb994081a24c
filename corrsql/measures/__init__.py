"""The measures of correlation: one registry, and the steps that score and test rows by it."""

from corrsql.measures.registry import GENERAL, MEASURES, PROPERTIES, Measure
from corrsql.measures.scoring import Scoring

__all__ = ["GENERAL", "MEASURES", "PROPERTIES", "Measure", "Scoring"]
