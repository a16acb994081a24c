"""The models of the treatment and the outcome, fitted to a sample that SQL prepared."""
