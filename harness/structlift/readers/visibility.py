"""What a browser would not show: by tag, attribute, inline style or the page's own style sheets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lxml import etree

_NEVER_SHOWN = ("head", "script", "style", "template", "noscript", "datalist", "rp", "rt")
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|font-size|opacity|left|clip)\s*:\s*([\w.%(-]+)(\s*!\s*important)?", re.I
)
_MAY_HIDE = re.compile(
    r"(?:display|visibility)\s*:\s*(?:none|hidden|collapse)|(?:size|opacity)\s*:\s*0(?!\.\d*[1-9])"
    r"|left\s*:\s*-\d{3}|clip\s*:\s*rect",
    re.I,
)
_OFF_SCREEN = re.compile(r"-(?:999|\d{4,})(?:px|em)|rect\([01](?:px)?")
_SHOWN_AGAIN = re.compile(r"visibility\s*:\s*visible", re.I)
_ZERO = re.compile(r"0+(?:\.0*)?[a-z%]*")
_HIDDEN_TAG = re.compile(r"\shidden(?:[\s/>]|=(?![\"']?until))|display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_QUOTED_VALUE = re.compile(r"""(?<!style)=\s*(?:"[^"]*"|'[^']*')""", re.I)

# Whether it is important, the property and its value.
Declaration = tuple[bool, str, str]


def is_hidden_tag(tag: str) -> bool:
    """For an opening tag that stands alone in Markdown."""
    return tag.lower().startswith(("<script", "<style")) or _HIDDEN_TAG.search(_QUOTED_VALUE.sub("", tag)) is not None


def remove_hidden(root: Any) -> None:
    """A hidden body is left alone: a script was to show it."""
    declared: dict[Any, list[Declaration]] = defaultdict(list)
    for element in root.xpath("//*[@hidden and @hidden != 'until-found'] | //dialog[not(@open)]"):
        declared[element].append((False, "display", "none"))
    sheets = [sheet.text or "" for sheet in root.iter("style") if sheet.get("media", "").strip().lower() != "print"]
    if any(map(_MAY_HIDE.search, sheets)):
        for element, declarations in _matches(root, "\n".join(sheets)):
            declared[element] += declarations
    for element in root.xpath("//*[@style]"):
        if element in declared or _MAY_HIDE.search(element.get("style")):
            declared[element] += _declarations(element.get("style"))
    for drawing in root.xpath("//*[@aria-hidden='true'][../*/math]"):  # KaTeX draws a formula beside its MathML.
        declared[drawing].append((True, "display", "none"))
    for element, declarations in declared.items():
        is_formula = len(element) == 1 and element[0].tag == "math"  # Hidden behind a picture of itself.
        if element.tag not in {"html", "body"} and not is_formula:
            _hide(element, {name: value for _, name, value in sorted(declarations, key=lambda item: item[0])})
    etree.strip_elements(root, *_NEVER_SHOWN, with_tail=False)


def _hide(element: Any, style: dict[str, str]) -> None:
    # A container of size or opacity 0 is a trick of layout or animation, which its children or a script undo.
    is_blank = not len(element) and any(_ZERO.fullmatch(style.get(name, "")) for name in ("font-size", "opacity"))
    is_invisible = style.get("visibility") in {"hidden", "collapse"}
    if style.get("display") == "none" or any(_OFF_SCREEN.fullmatch(style.get(name, "")) for name in ("left", "clip")):
        element.tag = "template"
    elif is_blank or is_invisible:  # It keeps its place, which a cell needs.
        element.text = None
        element[:] = [inner for inner in element.iterdescendants() if _SHOWN_AGAIN.search(inner.get("style", ""))]
        for inner in element:
            inner.tail = None


def _declarations(style: str) -> list[Declaration]:
    return [(bool(important), name.lower(), value.lower()) for name, value, important in _DECLARATION.findall(style)]


def _matches(root: Any, css: str) -> Iterator[tuple[Any, list[Declaration]]]:
    """Each element with what the sheet declares for it, the weakest first."""
    import cssselect2
    import tinycss2

    matcher = cssselect2.Matcher()
    for selectors, declarations in _rules(tinycss2.parse_stylesheet(css, skip_comments=True), may_hide=True):
        try:
            for selector in cssselect2.compile_selector_list(selectors):
                matcher.add_selector(selector, declarations)
        except cssselect2.SelectorError:  # Browsers pass over such a rule too.
            continue
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        for _, _, pseudo_element, declarations in matcher.match(wrapper):
            if pseudo_element is None:
                yield wrapper.etree_element, declarations


def _rules(rules: list[Any], *, may_hide: bool) -> Iterator[tuple[Any, list[Declaration]]]:
    """Text that shows at any size of screen is kept, so a rule for some sizes can only show."""
    import tinycss2

    for rule in rules:
        if rule.type == "qualified-rule":
            style = tinycss2.serialize(rule.content)
            if (declarations := _declarations(style)) and (may_hide or not _MAY_HIDE.search(style)):
                yield rule.prelude, declarations
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            media = tinycss2.serialize(rule.prelude).strip().lower()
            if media != "print":
                inner = tinycss2.parse_rule_list(rule.content, skip_comments=True)
                yield from _rules(inner, may_hide=may_hide and media in {"screen", "all"})
