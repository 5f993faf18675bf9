"""Parsing HTML, and the plain text of its inline markup."""

import re
from html import unescape
from typing import Any

from lxml import etree

from structlift.errors import LimitError
from structlift.readers.latex import math_to_text, superscript

Element = Any

_MATH = re.compile(r"<math\b[^<>]*>([^<]*(?:<(?!/?math\b)[^<]*)*)</math>")
_RAISED = re.compile(r"<sup>([^<]*)</sup>")
_BREAK = re.compile(r"<br\s*/?>|</(?:p|li|div|tr)>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def parse_html(html: str) -> Element:
    """The root of a page or fragment. lxml reports a tree too deep for it only in its log, and drops the rest."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(html.encode() or b" ", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise LimitError("the HTML is nested too deeply")
    return etree.Element("html") if root is None else root


def mark_up_inline(root: Element) -> None:
    """Rewrite formulas and raised marks in place, so that `itertext` gives the plain text."""
    for element in list(root.iter("math")):
        latex = element.get("alttext") or element.findtext(".//annotation[@encoding='application/x-tex']")
        if latex:
            _replace_content(element, latex if element.get("display") == "block" else math_to_text(latex))
    for element in list(root.iter("sup")):
        _replace_content(element, superscript("".join(element.itertext())))


def _replace_content(element: Element, text: str) -> None:
    del element[:]
    set_text(element, text)


def set_text(element: Element, text: str) -> None:
    """lxml reads control characters, but does not write them."""
    element.text = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def snippet_text(html: str) -> str:
    """The text of one short, machine-written block, without the cost of a tree."""
    if "<math" in html:
        html = _MATH.sub(lambda found: _spaced_math(found[1]).replace("<", "&lt;"), html)
    if "<sup>" in html:
        html = _RAISED.sub(lambda found: superscript(found[1]), html)
    return unescape(_TAG.sub("", _BREAK.sub("\n", html)))


def _spaced_math(latex: str) -> str:
    return math_to_text(unescape(latex).strip()) + " " * latex.endswith(" ")
