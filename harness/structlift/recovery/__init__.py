"""Anchoring structures to texts; recovering and damaging structures."""
