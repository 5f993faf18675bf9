"""HTML as BeautifulSoup repairs and writes it, which is the first step of the benchmarks' table normaliser.

Building the soup of a table takes far longer than scoring it. A table has few distinct tags, so where they are all
ordinary and properly nested, each goes through the soup alone.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from html import unescape

_NAMES = "html|body|table|caption|colgroup|thead|tbody|tfoot|tr|td|th|div|p|span|sub|sup|a|b|i|u|s|em|strong|font|ul|li"
_ATTRIBUTES = r"""(?:[ \n]+[-\w]+(?:=(?:"[^"]*"|'[^']*'|\w+(?=[ \n>])))?)*[ \n]*"""
_ORDINARY = re.compile(rf"</({_NAMES})>|<({_NAMES}){_ATTRIBUTES}>|<(?:br|col|hr|img){_ATTRIBUTES}/?>", re.ASCII)
_BROKEN_REFERENCE = re.compile("&#(?![0-9]+[^0-9a-fA-F]|[xX][0-9a-fA-F])")
_TAG = re.compile(r"(<[A-Za-z/!?][^<>]*>?)")


def rewritten(html: str) -> str:
    """With `td` for `th`, no `thead` or `span`, `math` as its `alttext`, every element closed and entities decoded."""
    if _BROKEN_REFERENCE.search(html):  # html.parser reads all that follows as text
        return by_soup(html)
    pieces = _TAG.split(html)
    opened = [""]
    for place in range(1, len(pieces), 2):
        if (tag := _ordinary_tag(pieces[place])) is None:
            return by_soup(html)
        pieces[place], opens, closes = tag
        if opens:
            opened.append(opens)
        elif closes and closes != opened.pop():
            return by_soup(html)
    if "&" in pieces[-1]:  # an entity that the input cuts short is read differently
        return by_soup(html)
    pieces[::2] = [_text(text) if "&" in text or text.isspace() else text for text in pieces[::2]]
    return "".join(pieces + [_end_tag(name) for name in reversed(opened[1:])])


def by_soup(html: str, cell_text: Callable[[str], str] | None = None) -> str:
    """With `cell_text`, `tbody` goes too, and each text in a cell is rewritten."""
    from bs4 import BeautifulSoup, ParserRejectedMarkup

    try:
        soup = BeautifulSoup(html, "html.parser")
    except ParserRejectedMarkup:
        return ""
    for element in soup.find_all("th"):
        element.name = "td"
    for element in soup.find_all("math"):
        element.replace_with(f"${element.get('alttext', '')}$")
    for element in soup.find_all(["thead", "span"]):
        element.unwrap()
    if cell_text:
        for element in soup.find_all("tbody"):
            element.unwrap()
        for text in soup.find_all(string=True):
            if text.find_parent("td"):
                text.replace_with(cell_text(text))
    return unescape(str(soup))


@lru_cache(maxsize=4096)
def _ordinary_tag(tag: str) -> tuple[str, str | None, str | None] | None:
    """The tag as it is written out, the element it opens and the element it closes."""
    if not (found := _ORDINARY.fullmatch(tag)):
        return None
    closes, opens = found.groups()
    if closes:
        return _end_tag(closes), None, closes
    return by_soup(tag).removesuffix(_end_tag(opens) if opens else ""), opens, None


@cache
def _end_tag(name: str) -> str:
    return by_soup(f"<{name}>").partition(">")[2]


@lru_cache(maxsize=4096)
def _text(text: str) -> str:
    return by_soup(f"<p>{text}</p>").removeprefix("<p>").removesuffix("</p>")
