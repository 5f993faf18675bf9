"""How captions and notes are worded, in English and Chinese."""

import re
from typing import Literal, NamedTuple

from structlift.readers.wording import is_source

_NUMBER = r"""(?:(?:Annex|Appendix)[ ]|[A-Z]{1,2}[.-]?[ ]?)?\d{1,3}(?:[.\-–－]\d{1,3}){0,3}[A-Za-z]?
    | [IVXLC]{1,6}(?:[.-]\d{1,3})? | [A-Z]"""
_LABEL = re.compile(
    rf"""[\[【]?(?:(?i:(?:supplementa\w+|appendix|annex|online|web|extended[ ]data)[ ]+|e(?=table|figure))?
        (?i:(?P<table>table|tab\.|tbl\.|algorithm)
          | (?P<figure>figure|fig\.?|chart|graph|diagram|plate|scheme|map|illustration|photo)
          | (?P<either>exhibit|box|listing|panel))
        (?:\s{{0,2}}\(?(?P<number>{_NUMBER})\)?(?![A-Za-z\d])|(?=[ ]?[:：])|(?<=[Ee])(?=\.[ ]))
      | [续附]?(?:(?P<both>[图圖]表)|(?P<biao>表格?)|(?P<tu>[图圖]))
        (?:[ ]{{0,2}}(?P<numeral>{_NUMBER}|[一二三四五六七八九十]{{1,3}}(?![^\s:：、.]))|(?=[ ]?[:：])))""",
    re.VERBOSE,
)
# What follows a label that only opens a sentence about the object.
_MENTION = re.compile(
    r"""[,，;)）]|\.?$(?<=\.)(?<!\d\.)
    | [ ]?(?:\([a-z]\)[ ])?(?:and|to|or|in|of|on|for|is|are|was|were|has|have|also|above|below|then|further|can|will|we
        |[a-z]+ly[ ][a-z]+s|(?:show|present|list|summari[sz]e|give|report|provide|illustrate|depict|display|compare
        |describe|contain|indicate|demonstrate|detail|outline|plot|set|highlight|represent|reveal|suggest|include
        |visuali[sz]e|offer|examine|confirm|break|explain|use|note|document|identifie)(?:s|d|ed)?)\b
    | [ ]?(?:[中是为和与及的]|所示|显示|列[出示]|给出|展示|表明|说明了|可[以见知]|总结了|反映)[^\n]*[，。：]""",
    re.VERBOSE,
)
_CONTINUED = re.compile(
    r"\b(?:continued|cont'?d|cont’d|concluded)\b|\(cont\.?\)|续表|[(（]续[)）]|[接续]上[页表]", re.I
)
_ENTRY = re.compile(r"(?:\. ?\. ?\.|…)[ .…]*+\d{1,4}$")
_UNITS = re.compile(
    r"""(?:[(（\[](?:[^()\n]{0,40}\b(?:millions?|thousands?|billions?|percent|000s?|unaudited)\b[^()\n]{0,80}|%)[)）\]]
    | [(（][^()（）\n]{0,8}[千万亿][美港]?[元吨台股][)）]
    | (?:(?:dollars|amounts|\$)[ ])?in[ ](?:millions|thousands|billions)\b[^.\n]{0,60}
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
_ROLE_WORD = re.compile(r"(?<=[.;] )(?:Sources?|Notes?):|(?:(?:资料|数据)来源|备注|(?<![备附])注)[:：]")
_PANEL = re.compile(r"[(（]?[a-hA-H][)）]")
_SENTENCE_END = re.compile(r"[.!?。！？:：;；][\"'”’)）\]]*(?:\^\S{1,8}|\[[\d,–\- ]{1,20}\])?$")


class Label(NamedTuple):
    """The opening of a caption. `object` is None for a word, such as Exhibit, that is used for both kinds."""

    object: Literal["table", "figure"] | None
    name: str
    stands_alone: bool
    needs_object: bool


def label_of(line: str) -> Label | None:
    """None also for a sentence that starts with a label, and for an entry in a list of figures."""
    found = _LABEL.match(line)
    if (
        not found
        or (line[0].islower() and line[0] != "e")
        or _MENTION.match(line, found.end())
        or _ENTRY.search(line[-40:])
    ):
        return None
    is_table, is_figure = found["table"] or found["biao"], found["figure"] or found["tu"]
    return Label(
        "table" if is_table else "figure" if is_figure else None,
        "".join(found[0].lower().split()),
        not any(map(str.isalnum, line[found.end() :])),
        bool(found["either"]) or not (found["number"] or found["numeral"] or found["tu"]),
    )


class Marker(NamedTuple):
    """A footnote mark that opens a line. One that is not `certain` might as well number a list or a heading."""

    mark: str
    certain: bool


def marker_of(line: str) -> Marker | None:
    found = _MARKER.match(line)
    if not found or found.end() == len(line):
        return None
    return Marker(found[found.lastgroup or 0], found.lastgroup in ("sign", "raised", "superior"))


def is_marked(cells: str, mark: str) -> bool:
    """Whether a table's or caption's text refers to the note with this mark."""
    if not mark.isascii() or not mark.isalnum():
        return mark in cells
    glued = rf"|(?<=[\d)%]){mark}(?!\w)" if mark.isalpha() else rf"|(?<=[a-z]{{3}}){mark}(?!\w)"
    return bool(re.search(rf"\^(?:\w,)*{mark}(?!\w)|[(（\[]{mark}[)）\],]|注 ?{mark}(?!\d){glued}", cells))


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
