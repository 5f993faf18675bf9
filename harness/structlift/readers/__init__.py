"""One module per outside format, each giving the nouns."""

from structlift.readers.catalogue import Entry, catalogue, read
from structlift.readers.ids import pair_ids
from structlift.readers.questions import read_questions
from structlift.readers.skipped import skipped_files, skipped_notice

__all__ = ["Entry", "catalogue", "pair_ids", "read", "read_questions", "skipped_files", "skipped_notice"]
