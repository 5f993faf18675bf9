"""Running parsers for a study: built-in adapters and any command."""

from structlift.parsing.documents import Parsed, parse_documents, sources_in

__all__ = ["Parsed", "parse_documents", "sources_in"]
