"""Prompting and grading."""
