"""TEDS: how alike two tables are, as one less their tree edit distance per node."""

from structlift.scoring.table.teds import normalise_table, table_teds, teds_of_normalised

__all__ = ["normalise_table", "table_teds", "teds_of_normalised"]
