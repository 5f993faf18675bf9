"""The label that opens a caption, such as "Table 3" or "Abbildung 2:"."""

import re
from typing import Literal, NamedTuple

from structlift.text.numbering import HAN_DIGITS

_TABLE = r"table|tab\.|tbl\.|algorithm|tabelle|tableau|tabla|cuadro|tabela|tabella|таблица"
_FIGURE = (
    r"figure|fig\.?|chart|graph|diagram|plate|scheme|map|illustration|photo"
    r"|abbildung|abb\.|grafik|graphique|figura|gráfico|grafico|рисунок|рис\."
)
_EITHER = "exhibit|box|listing|panel"
_NUMBER = r"""(?:(?:Annex|Appendix)[ ]|[A-Z]{1,2}[.-]?[ ]?)?\d{1,3}(?:[.\-–－]\d{1,3}){0,3}[A-Za-z]?
    | [IVXLC]{1,6}(?:[.-]\d{1,3})? | [A-Z]"""
_LABEL = re.compile(
    rf"""[\[【]?(?:(?i:(?:supplementa\w+|appendix|annex|online|web|extended[ ]data)[ ]+|e(?=table|figure))?
        (?i:(?P<table>{_TABLE})|(?P<figure>{_FIGURE})|(?P<either>{_EITHER}))
        (?:\s{{0,2}}\(?(?P<number>{_NUMBER})\)?(?![A-Za-z\d])|(?=[ ]?[:：])|(?<=[Ee])(?=\.[ ]))
      | [续附]?(?:(?P<both>[图圖図]表)|(?P<biao>表格?)|(?P<tu>[图圖図]))
        (?:[ ]{{0,2}}(?P<numeral>{_NUMBER}|[{HAN_DIGITS}]{{1,3}}(?![^\s:：、.]))|(?=[ ]?[:：])))""",
    re.VERBOSE,
)
_BEFORE_LABEL = re.compile(rf"\n(?={_LABEL.pattern})", re.VERBOSE)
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
_ENTRY = re.compile(r"(?:\. ?\. ?\.|…)[ .…]*+\d{1,4}$")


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


def opens_with_label(line: str) -> bool:
    """As a caption does, a sentence about one, or an entry in a list of figures. An exhibit may be a division."""
    found = _LABEL.match(line)
    return found is not None and (found["either"] or "").lower() != "exhibit"


def is_bare_label(text: str) -> bool:
    return _LABEL.fullmatch(text.rstrip(".:：")) is not None


def label_starts(text: str) -> set[int]:
    """The offsets of the lines that may open with a label."""
    return {found.start() for found in _BEFORE_LABEL.finditer(f"\n{text}")}
