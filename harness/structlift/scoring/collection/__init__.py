"""Scoring a collection: what to compare, one document's work, and the result."""
