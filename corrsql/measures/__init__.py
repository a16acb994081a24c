"""The measures of correlation: one registry, and the steps that score and test rows by it."""

from corrsql.measures.registry import MEASURES, PROPERTIES, Measure
from corrsql.measures.scoring import Measures, Scoring

__all__ = ["MEASURES", "PROPERTIES", "Measure", "Measures", "Scoring"]
