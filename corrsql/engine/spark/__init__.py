"""Runs the templates on Spark: translated by sqlglot, with each working table a checkpoint."""

from corrsql.engine.spark.engine import SparkEngine

__all__ = ["SparkEngine"]
