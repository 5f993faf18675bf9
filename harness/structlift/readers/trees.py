"""Parsing HTML, and the plain text of its inline markup."""

import re
from typing import Any

from lxml import etree
from lxml.html import defs

from structlift.errors import LimitError
from structlift.readers.latex import math_to_text
from structlift.readers.mathml import inline_formula, mathml_latex
from structlift.readers.visibility import remove_hidden
from structlift.text.typography import Script, off_the_line

Element = Any

TICKED, UNTICKED = "☒", "☐"
_TAGS = defs.tags | set("mark picture main figure figcaption details summary template dialog bdi nobr h7 h8 h9".split())
_LINES = frozenset("br hr p li div tr td th dt dd pre blockquote caption h1 h2 h3 h4 h5 h6".split())
# In "a<b and c>d" a parser sees a tag; a real one has no bare words.
_TAG = re.compile(
    r"""</?([a-zA-Z][\w:.-]*+)(?:\s*+/?>
    | (?P<attributes>(?:\s++[\w:@.-]++)+?\s*+=(?:[^<>"']++|"[^"]*+"|'[^']*+'|["'])*+>)
    | \s++(?i:open|hidden|controls|checked|selected|disabled|nowrap|noshade|border
        |reversed|async|defer|itemscope)\b[^<>]*+>)""",
    re.VERBOSE,
)
_DOUBTFUL_BRACKET = re.compile(
    r"<(?!t[dh](?: (?:row|col)span=\"?\d+\"?)+>|/?(?:t[drh]|table|p|b|i|br|sup|div|span)>|"
    r"!--|/[a-zA-Z]|(?i:!doctype|\?xml|!\[))"
)
_ANY_TAG = re.compile(
    r"<([a-zA-Z][\w:.-]*+)(?:\s+(?:href|class|id|name|style|download|\w+-[\w-]+)\b|(?<=\w\w)[\s/])[^<>]*+>"
)
_SELDOM_CLOSED = frozenset("html body br hr img input meta link col tr td th li dd dt option source".split())
_STACKED_FRACTION = re.compile(r"(?:(?<=\d)())?<sup>(\d+)</sup>(?:[/⁄]|&frasl;|&#8260;)<sub>(\d+)</sub>")
_CLOSED = re.compile(r"</([a-zA-Z][\w:.-]*)")
_MAY_BE_HIDDEN = ("style", "hidden", "<head", "script", "<template", "<datalist", "<dialog", "<rt")
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*(super|sub)\b|(?<![\w-])top\s*:\s*(-)[\d.]*[1-9]", re.IGNORECASE)
_LONGEST_MARK = 12
_VALUELESS_INPUTS = frozenset({"hidden", "password", "submit", "button", "reset", "image", "file"})


def parse_html(html: str) -> Element:
    """The root of a page or fragment. lxml reports a tree too deep for it only in its log, and drops the rest."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(html.encode() or b" ", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise LimitError("the HTML is nested too deeply")
    return etree.Element("html") if root is None else root


def shown_html(html: str) -> Element:
    """A tree whose `itertext` is what a reader is meant to see."""
    root = parse_html(_with_brackets_escaped(with_plain_fractions(html)))
    if any(map(html.lower().__contains__, _MAY_BE_HIDDEN)):
        remove_hidden(root)
        for element in root.xpath("(//span | //font | //a)[@style][not(ancestor::sup or .//sup)]"):
            element.tag = styled_script(element.get("style"), len("".join(element.itertext()))) or element.tag
    mark_up_inline(root)
    return root


def html_text(html: str) -> str:
    """The text of what a parser says is one block."""
    return element_text(shown_html(html), "\n").strip() if "<" in html or "&" in html else html


def element_text(cell: Element, line_break: str = " ") -> str:
    if not len(cell):
        return cell.text or ""
    parts = [""]
    for event, element in etree.iterwalk(cell, events=("start", "end")):
        if element is not cell and element.tag in _LINES and parts[-1] != line_break:
            parts.append(line_break)
        if text := element.text if event == "start" else element is not cell and element.tail:
            parts.append(text)
    return "".join(parts)


def with_plain_fractions(html: str) -> str:
    """A fraction that is built of a raised and a lowered number is no exponent."""
    if "<sub>" not in html:
        return html
    return _STACKED_FRACTION.sub(lambda found: f"{' ' * (found[1] is not None)}{found[2]}/{found[3]}", html)


def styled_script(style: str, length: int) -> Script:
    """Filings and word processors raise a mark by its style. `length` is that of the text."""
    if not (found := _RAISED_STYLE.search(style)):
        return ""
    if found[1]:
        return "sub" if found[1].lower() == "sub" else "sup"
    return "sup" if "relative" in style and length <= _LONGEST_MARK else ""


def opens_tag(text: str) -> bool:
    """Whether `text` opens with a tag of HTML's own."""
    return (tag := _TAG.match(text)) is not None and tag[1].lower() in _TAGS


def _with_brackets_escaped(html: str) -> str:
    """Parsers and people write `<LOD` and `a<b` as they are, and an HTML parser would swallow what follows."""
    if not _DOUBTFUL_BRACKET.search(html):
        return html
    closed = _SELDOM_CLOSED | set(map(str.lower, set(_CLOSED.findall(html))))

    def escaped(bracket: re.Match[str]) -> str:
        tag = _TAG.match(html, bracket.start())
        if tag and (tag["attributes"] or tag[0][-2] == "/" or tag[1].lower() in _TAGS):
            return "<"
        tag = tag or _ANY_TAG.match(html, bracket.start())
        return "<" if tag and tag[1].lower() in closed else "&lt;"

    return _DOUBTFUL_BRACKET.sub(escaped, html)


def mark_up_inline(root: Element) -> None:
    """Rewrite formulas, raised marks and form fields in place, so that `itertext` gives the plain text."""
    for element in list(root.iter("math", "mml:math", "m:math", "input", "select")):
        _replace_content(element, _math_text(element) if element.tag.endswith("math") else _field_text(element))
    for struck in root.iter("del", "s", "strike"):  # An old figure must not run into the one that replaces it.
        if (struck.text or "")[-1:].isdigit() and (struck.tail or "0")[0].isdigit():
            set_text(struck, f"{struck.text} ")
    for element in reversed(list(root.iter("sup", "sub"))):
        text, previous = "".join(element.itertext()), element.getprevious()
        if previous is not None and previous.tag == element.tag and not previous.tail:  # One mark in two runs.
            _replace_content(previous, "".join(previous.itertext()) + text)
            text = ""
        before = element.getparent().text if previous is None else previous.tail or previous.text
        _replace_content(element, off_the_line(text, element.tag, before or "", element.tail or ""))


def _math_text(math: Element) -> str:
    math.tag, is_block = "math", math.get("display") == "block"
    latex = math.get("alttext") or math.findtext(".//annotation[@encoding='application/x-tex']")
    if not latex and len(math):
        latex = mathml_latex(math)
        return latex if is_block else inline_formula(latex)
    latex = latex or math.text or ""
    return latex if is_block else math_to_text(latex.strip()) + " " * latex.endswith(" ")


def _field_text(field: Element) -> str:
    if field.tag == "select":
        chosen = field.xpath(".//option[@selected]") or field.xpath("(.//option)[1]")
        return f" {', '.join(option.text or '' for option in chosen)} "
    type = field.get("type", "").lower()
    if type in {"checkbox", "radio"}:
        return f" {UNTICKED if field.get('checked') is None else TICKED} "
    return "" if type in _VALUELESS_INPUTS else f" {field.get('value', '')} "


def _replace_content(element: Element, text: str) -> None:
    del element[:]
    set_text(element, text)


def set_text(element: Element, text: str) -> None:
    """lxml reads control characters, but does not write them."""
    element.text = text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
