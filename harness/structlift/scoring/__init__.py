"""Scores of a recovered structure against a reference."""
