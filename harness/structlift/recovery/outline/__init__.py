"""Finding and levelling headings by rule. Nothing here reads a document's overlay, which may be the reference."""

from structlift.recovery.outline.contents import contents_spans
from structlift.recovery.outline.headings import recover_outline

__all__ = ["contents_spans", "recover_outline"]
