"""What a line beside a table or figure says about its own role."""

import re

from structlift.model import Role

_SOURCE = re.compile(
    r"""[\s(\[（【*]*(?:
        (?:(?:data|image|photo|figure|table)\s+)?(?:sources?|credits?|quellen?|fuentes?|font[ei]s?)\s*(?:\(s\))?
        \**\s*(?:[:：]|[.–—-]\s)
      | (?:(?:adapted|reproduced|reprinted|redrawn)\s+(?:with\s+permission\s+)?from|courtesy\s+of)\b
      | (?:[资資]料|数据|數據|[图圖][片表]|信息)?\s*[来來]\s*源\s*[:：]
      | (?:[资資]料|数据|數據)[来來]源
      | (?:出典|出所|出处|出處|출처|자료)\s*[:：)）]
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def is_source(text: str) -> bool:
    """Whether `text` opens as a source line does: "Source:", "Adapted from", "资料来源" and the like."""
    return _SOURCE.match(text, 0, 80) is not None


def note_role(text: str) -> Role:
    """The role of a text that its source calls a footnote of a table or figure."""
    return "source" if is_source(text) else "note"
