"""Tokenising, passages, ranking, and packing a token budget."""
