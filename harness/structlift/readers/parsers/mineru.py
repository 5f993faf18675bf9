"""The block types that MinerU's four formats share."""

from collections.abc import Iterable

from structlift.model import Box, Kind
from structlift.readers.parsers.common import ParserOutput

FURNITURE = frozenset("discarded header footer page_number aside_text page_header page_footer page_aside_text".split())
VISUALS = {"table": Kind.TABLE, "image": Kind.FIGURE, "chart": Kind.FIGURE, "code": Kind.CODE, "algorithm": Kind.CODE}
KINDS = {
    **dict.fromkeys(("title", "doc_title", "paragraph_title"), Kind.HEADING),
    **dict.fromkeys(("equation", "interline_equation", "equation_interline"), Kind.FORMULA),
    "list": Kind.LIST_ITEM,
    "page_footnote": Kind.FOOTNOTE,
}
PARAGRAPHS = frozenset("text paragraph ref_text abstract index phonetic vertical_text seal".split())


def member_kind(owner: Kind, type: str) -> Kind:
    """The kind of a visual's `*_body`, `*_caption` or `*_footnote`. Only tables and figures have links."""
    if type.endswith("caption"):
        return Kind.PARAGRAPH if owner is Kind.CODE else Kind.CAPTION
    if type.endswith("footnote"):
        return Kind.PARAGRAPH if owner is Kind.CODE else Kind.NOTE
    return owner


def add_visual(
    output: ParserOutput,
    kind: Kind,
    body: str,
    captions: Iterable[str],
    notes: Iterable[str],
    page: int,
    box: Box | None,
) -> int | None:
    """The content lists do not say where a caption stood; as in MinerU's Markdown, only a figure's follows it."""
    itself = [(kind, body, box)]
    above = [(member_kind(kind, "caption"), text, None) for text in captions]
    below = [(member_kind(kind, "footnote"), text, None) for text in notes]
    return output.add_group([*itself, *above, *below] if kind is Kind.FIGURE else [*above, *itself, *below], page)
