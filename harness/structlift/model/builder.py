"""How every reader assembles a document."""

from structlift.model.document import Block, Document, Kind, Style
from structlift.model.geometry import Box, Span, on_page
from structlift.model.overlay import Overlay, Relation, Section
from structlift.model.structure import ROLES, LabelledBy, Role

# These mark a place even when they hold no text.
_KEPT_WHEN_EMPTY = frozenset({Kind.HEADING, Kind.TABLE, Kind.FIGURE})
_GAP = "\n\n"


class DocumentBuilder:
    """Add blocks in reading order, tie them together by the indices that `add` returns, then `build`."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._blocks: list[Block] = []
        self._links: dict[tuple[int, Role], set[int]] = {}
        self._joins: list[tuple[int, int]] = []
        self._notices: dict[str, None] = {}
        self._length = 0

    def add(
        self,
        kind: Kind,
        text: str,
        page: int | None = None,
        bbox: Box | None = None,
        level: int | None = None,
        markup: str = "",
        style: Style | None = None,
    ) -> int | None:
        """Append plain text (no `#`, no emphasis marks). Gives the block's index, or None if it was blank."""
        text = text.strip()
        if not text and kind not in _KEPT_WHEN_EMPTY:
            return None
        end = self._length + len(text)
        self._blocks.append(Block(kind, self._length, end, page, bbox and on_page(bbox), level, markup, style))
        self._texts.append(text)
        self._length = end + len(_GAP)
        return len(self._blocks) - 1

    def link(self, table_or_figure: int | None, role: Role, text: int | None) -> None:
        if table_or_figure is not None and text is not None:
            self._links.setdefault((table_or_figure, role), set()).add(text)

    def join(self, first: int | None, second: int | None) -> None:
        """Record that block `second` continues block `first`."""
        if first is not None and second is not None:
            self._joins.append((first, second))

    def notice(self, sentence: str) -> None:
        """Tell the user, once, of something that had to be guessed or left out."""
        self._notices[sentence] = None

    def build(
        self, id: str, format: str, *, pages: int = 0, has_links: bool = False, labelled_by: LabelledBy = "parser"
    ) -> Document:
        """`has_links` says that the format ties captions to objects, so finding none is a result."""
        blocks = self._blocks
        sections = tuple(
            Section(max(block.level or 1, 1), " ".join(text.split()), block.span)
            for block, text in zip(blocks, self._texts, strict=True)
            if block.kind is Kind.HEADING
        )
        relations = tuple(self._relations()) if has_links or self._links else None
        joins = tuple((blocks[first].span, blocks[second].span) for first, second in self._joins)
        pages = max(pages, max((block.page or 0 for block in blocks), default=0))
        overlay = Overlay(sections, relations, joins)
        text = _GAP.join(self._texts)
        return Document(id, text, tuple(blocks), format, pages, overlay, labelled_by, notices=tuple(self._notices))

    def _relations(self) -> list[Relation]:
        return [
            Relation(
                "table" if block.kind is Kind.TABLE else "figure",
                block.span,
                *(self._linked(index, role) for role in ROLES),
            )
            for index, block in enumerate(self._blocks)
            if block.kind is Kind.TABLE or block.kind is Kind.FIGURE
        ]

    def _linked(self, index: int, role: Role) -> tuple[Span, ...]:
        return tuple(self._blocks[text].span for text in sorted(self._links.get((index, role), ())))
