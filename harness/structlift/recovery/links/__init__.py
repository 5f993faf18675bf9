"""Tying captions, notes and sources to tables and figures, by rule."""

from structlift.recovery.links.layout import Layout, Line
from structlift.recovery.links.relations import find_relations

__all__ = ["Layout", "Line", "find_relations"]
