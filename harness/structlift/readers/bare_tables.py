"""The quick way to read an HTML table that is only rows and cells."""

import re
from functools import lru_cache
from html import unescape

from structlift import limits
from structlift.readers.latex import latex_to_text
from structlift.readers.tables import PlainRow, plain_rows_text, span_of

_PLAIN_TABLE = re.compile(
    r"\s*(?:<(?:html|body|table|thead|tbody)\b[^<>]*>\s*)+<tr>\s*(<t[dh]\b.*)</t[dh]>\s*</tr>\s*"
    r"(?:</(?:html|body|table|thead|tbody)>\s*)+",
    re.DOTALL,
)
_SPAN = re.compile(r"""\s(colspan|rowspan)=["']?(\d+)""")
_HEADER_CELL = re.compile(r"<th\b")
_LINE_BREAK = re.compile(r"<br ?/?>")
_TYPEFACE = re.compile(r"</?(?:[biu]|em|strong|sub)>")
_NO_SPANS = (" rowspan=1 colspan=1>", ' colspan="1" rowspan="1">', ' rowspan="1" colspan="1">')


def bare_table_text(html: str) -> str | None:
    """`table_text(html_rows(html))` without a tree, if `html` is only rows and cells, as most parsers' tables are."""
    rows = _plain_rows(html)
    return None if rows is None else plain_rows_text(rows)


def _plain_rows(html: str) -> list[PlainRow] | None:
    if not (table := _PLAIN_TABLE.fullmatch(html)):
        return None
    body = table[1]
    if "span=" in body:
        for attributes in _NO_SPANS:
            body = body.replace(attributes, ">")
    if "<b" in body or "<s" in body or "<i>" in body:
        body = _TYPEFACE.sub("", _LINE_BREAK.sub(" ", body))
    if "\x00" in body or "\x01" in body:
        return None
    if " " in body or not body.isprintable():
        body = " ".join(body.split()).replace("> ", ">").replace(" <", "<")
    if "<th" in body:
        body = _HEADER_CELL.sub("<td", body.replace("</thead><tbody>", "")).replace("</th>", "</td>")
    body = body[len("<td") :].replace("</td></tr><tr><td", "\x01").replace("</td><td", "\x00")
    cells = body.count("\x00") + body.count("\x01") + 1
    if "<" in body or body.count(">") != cells:
        return None
    limits.require_within(cells, limits.TABLE_CELLS, "cells in a table")
    return list(map(_plain_row, body.split("\x01")))


def _plain_row(row: str) -> PlainRow:
    """`row` is cells, each as `attributes>text`, with NUL between them."""
    texts, spans = f"\x00{row}".replace("\x00>", "\x00")[1:].split("\x00"), {}
    if row[0] != ">" or "\x00 " in row:
        for place, text in enumerate(texts):
            if text[:1] == " ":
                attributes, _, texts[place] = text.partition(">")
                spans[place] = _spans(attributes)
    if "&" in row or "$" in row or "\\" in row:
        texts = [" ".join(latex_to_text(unescape(text)).split()) for text in texts]
    return texts, spans


@lru_cache(maxsize=1024)
def _spans(attributes: str) -> tuple[int, int]:
    spans = dict(_SPAN.findall(attributes.lower().replace(" =", "=").replace("= ", "=")))
    return span_of(spans.get("colspan")), span_of(spans.get("rowspan"))
