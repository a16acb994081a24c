"""Seeded synthetic data: for benchmarks, experiments and the demo."""
