"""Rendering results for people: the terminal, HTML pages and exports."""
