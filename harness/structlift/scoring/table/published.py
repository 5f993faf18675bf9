"""The HTML table normaliser that MORE, OmniDocBench and MPDocBench share, oddities included."""

import re
import unicodedata

from structlift.scoring.protocol_names import OMNIDOCBENCH_16
from structlift.scoring.published.v16.keys import cell_text
from structlift.scoring.table.soup import by_soup, rewritten

_OPENER = re.compile(r"<table\b[^>]*>", re.IGNORECASE)
_LAYOUT = [re.compile(f' {name}="[^"]*"') for name in ("style", "height", "width", "align", "class")]
_WRAPPERS = re.compile(r"</?(?:sup|sub|span|div|p)>")
_COLUMN_GROUP = re.compile(r"<colgroup>.*?</colgroup>")


def published_html(html: str, protocol: str) -> str:
    if "<table" not in html.replace(" ", ""):
        return ""
    repaired = by_soup(html, cell_text) if protocol == OMNIDOCBENCH_16 else rewritten(html)
    text = unicodedata.normalize("NFKC", repaired.replace("\n", ""))
    opener = _OPENER.search(text)
    inside = text[opener.end() :].rpartition("</table>")[0] if opener else ""
    for attribute in _LAYOUT:
        inside = attribute.sub("", inside)
    inside = inside.replace("<tbody>", "").replace("</tbody>", "")
    whole = " ".join(f'<html><body><table border="1" >{inside}</table></body></html>'.split())
    # Searching past the last end tag would take quadratic time.
    before, end, after = _WRAPPERS.sub("", whole).rpartition("</colgroup>")
    return _COLUMN_GROUP.sub("", before + end) + after
