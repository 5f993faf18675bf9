"""The small print around a table or figure: notes, their marks, sources, units and lead-in sentences."""

import re
from typing import NamedTuple

from structlift.model import Role
from structlift.text.captions import label_of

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
_CONTINUED = re.compile(
    r"\b(?:continued|cont'?d|cont’d|concluded)\b|\(cont\.?\)|续表|[(（]续[)）]|[接续]上[页表]", re.I
)
_UNITS = re.compile(
    r"""(?:[(（\[](?:[^()\n]{0,40}\b(?:millions?|thousands?|billions?|percent|000s?|unaudited)\b[^()\n]{0,80}|%)[)）\]]
    | [(（][^()（）\n]{0,8}[千万亿][美港]?[元吨台股][)）]
    | (?:(?:dollars|amounts|[$€£])[ ](?:and[ ]\w+[ ])?)?in[ ](?:millions|thousands|billions)\b[^.\n]{0,60}
    | [(（]?(?:(?:金额|货币)?单位|币种|units?)[ ]?[:：][^\n。]{0,40})$""",
    re.VERBOSE | re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"""\b(?:following|below|next)[ ](?:tables?|charts?|graphs?|figures?)\b
    | \b(?:tables?|charts?|graphs?|figures?)[ ]below\b
    | \b(?:as[ ]follows|the[ ]following|below)\b[^.:\n]{0,120}:$ | 如下[^。\n]{0,12}$ | 下[表图]""",
    re.VERBOSE | re.IGNORECASE,
)
_NOTE = re.compile(
    r"""[(（]?(?:(?i:(?:foot|table[ ]|general[ ])?notes?|n\.?b\.?|key|legend|remarks?|memo|where)(?:[ ]?[:：.]|$)
        | (?i:notes?)[ ]?[—–-] | (?i:note[ ]\d{1,2}[:：]) | (?i:(?:definitions?[ ]of[ ]|list[ ]of[ ])?abbreviations?)\b
        | (?:[备附]?[注註]释?|说明)[ ]?\d{0,2}[ ]?[:：、.)）])""",
    re.VERBOSE,
)
_MARKER = re.compile(
    r"""(?P<sign>[*∗⁎†‡§¶#‖ǁ∥※★☆✝♦◊¥£&$]{1,4}+(?!\d{1,3}[\d,.]))
    | (?:\^[ ]?[(\[]?(?P<raised>[a-z](?![a-z]{2})|\d{1,2}|\w)|(?P<superior>[¹²³⁰-⁹ᵃ-ᵛ①-⑳]))
    | [(（\[](?P<bracketed>[a-zA-Z]|\d{1,2}|[ivx]{2,4})[)）\]]
    | (?P<bare>(?!a[ ][a-z])[a-z](?=[A-Z][A-Za-z ]|[.):,]?[ ])|\d{1,2}(?=[A-Z][a-z]|[.):]?[ ][^\d\s]))""",
    re.VERBOSE,
)
_BARE_MARK = re.compile(r"[\W_]*+(?:[a-z]|\d{1,2})?[\W_]*")
_ROLE_WORD = re.compile(r"(?<=[.;] )(?:Sources?|Notes?):|(?:(?:资料|数据)来源|备注|(?<![备附])注)[:：]")
_PANEL = re.compile(r"[(（]?[a-hA-H][)）]")
_SENTENCE_END = re.compile(r"[.!?。！？:：;；][\"'”’)）\]]*(?:\^\S{1,8}|\[[\d,–\- ]{1,20}\])?$")


class Marker(NamedTuple):
    """A footnote mark that opens a line. One that is not `certain` might as well number a list or a heading."""

    mark: str
    certain: bool


def marker_of(line: str) -> Marker | None:
    found = _MARKER.match(line)
    if not found or found.end() == len(line):
        return None
    return Marker(found[found.lastgroup or 0], found.lastgroup in ("sign", "raised", "superior"))


def is_bare_mark(text: str) -> bool:
    """A printed rule, or a note's mark that has come away from its words."""
    return _BARE_MARK.fullmatch(text) is not None


def is_marked(cells: str, mark: str) -> bool:
    """Whether a table's or caption's text refers to the note with this mark."""
    if not mark.isascii() or not mark.isalnum():
        return mark in cells
    glued = rf"|(?<=[\d)%]){mark}(?!\w)" if mark.isalpha() else rf"|(?<=[a-z]{{3}}){mark}(?!\w)"
    return bool(re.search(rf"\^(?:\w,)*{mark}(?!\w)|[(（\[]{mark}[)）\],]|注 ?{mark}(?!\d){glued}", cells))


def is_source(text: str) -> bool:
    """Whether `text` opens as a source line does: "Source:", "Adapted from", "资料来源" and the like."""
    return _SOURCE.match(text, 0, 80) is not None


def note_role(text: str) -> Role:
    """The role of a text that its source calls a footnote of a table or figure."""
    return "source" if is_source(text) else "note"


def opens_note(line: str) -> bool:
    return bool(_NOTE.match(line))


def is_continued(line: str) -> bool:
    return bool(_CONTINUED.search(line))


def is_units(line: str) -> bool:
    return bool(_UNITS.match(line))


def ends_with_units(line: str) -> bool:
    opening = max(line.rfind("("), line.rfind("（"))
    return opening > 0 and is_units(line[opening:])


def is_tick_boxes(line: str) -> bool:
    """Chinese filings print "applies" and "does not apply" boxes between a table and its title."""
    return len(line) < 20 and line.startswith(("√", "□", "☑", "☐"))


def change_of_role(line: str) -> int | None:
    """Where a source follows a note on one line, or a note a source."""
    for found in _ROLE_WORD.finditer(line, 1):
        if is_source(line) != is_source(line[found.start() :]):
            return found.start()
    return None


def is_lead_in(sentence: str) -> bool:
    return bool(_LEAD_IN.search(sentence))


def is_panel(line: str) -> bool:
    """The caption of one part of a figure."""
    return bool(_PANEL.match(line)) and len(line) < 150


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-30:]))


def is_apparatus(line: str) -> bool:
    """Wording that ties a line to a table or figure, however often the line recurs."""
    return bool(label_of(line) or marker_of(line)) or is_source(line) or opens_note(line) or is_units(line)
