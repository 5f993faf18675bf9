"""Drafting questions with a model."""
