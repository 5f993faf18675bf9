"""JATS articles, as PubMed Central and publishers give them. The tree is respelled as HTML and read as that."""

import re

from lxml import etree

from structlift.errors import InputError
from structlift.model import Document, DocumentBuilder
from structlift.readers.files import File
from structlift.readers.html import add_html
from structlift.readers.trees import Element, mark_up_inline, set_text
from structlift.readers.xml import parse_xml

_SECTIONS = ("sec", "abstract", "trans-abstract", "ack", "app", "ref-list", "glossary", "notes", "boxed-text")
_FLOATS = ("table-wrap", "fig", "fig-group", "table-wrap-group")
_HTML = {
    **dict.fromkeys(
        (*_SECTIONS, *_FLOATS, "fn", "fn-group", "def-list", "disp-quote", "supplementary-material"), "div"
    ),
    **dict.fromkeys(("title", "caption", "ref", "def-item", "attrib", "verse-line", "statement", "body"), "div"),
    "list-item": "li",
    "preformat": "pre",
    "break": "br",
}
_LIST_TYPES = {"order": "1", "alpha-lower": "a", "alpha-upper": "A", "roman-lower": "i", "roman-upper": "I"}
_UNPRINTED = ("object-id", "pub-id", "alt-text", "long-desc", "permissions", "sec-meta", "graphic", "inline-graphic")
# What publishers print where the XML gives no title.
_USUAL_TITLES = {"abstract": "Abstract", "ack": "Acknowledgements", "ref-list": "References"}
_TEX_BODY = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.DOTALL)


def recognises(file: File) -> bool:
    return re.search(r"<(?:\w+:)?(?:article|pmc-articleset)[\s>]", file.head) is not None


def read(file: File, id: str) -> Document:
    article = _article(file)
    page = etree.Element("body")
    if (title := article.find("front/article-meta/title-group/article-title")) is not None:
        title.tag, title.tail = "h1", None
        page.append(title)
    page.extend(article.xpath("front/article-meta/abstract | body | back | floats-group | floats-wrap"))
    for part in page.xpath("(abstract | back/ack | back/ref-list)[not(title)]"):
        if part.tag == "abstract" or part.find("*/title") is None:
            part.insert(0, _element("title", _USUAL_TITLES[part.tag]))
    etree.strip_elements(page, *_UNPRINTED, with_tail=False)
    _place_floats(page)
    _respell_formulas(page)
    _respell_floats(page)
    _respell_text(page)
    mark_up_inline(page)
    builder = DocumentBuilder()
    add_html(builder, page)
    return builder.build(id, "jats", has_links=True, labelled_by="author")


def _article(file: File) -> Element:
    root = parse_xml(file.bytes, file.path)
    articles = list(root.iter("article"))
    if len(articles) != 1:
        raise InputError(file.path, f"this holds {len(articles)} JATS articles; save one to a file")
    return articles[0]


def _element(tag: str, text: str = "") -> Element:
    element = etree.Element(tag)
    set_text(element, text)
    return element


def _place_floats(page: Element) -> None:
    """A float goes after the paragraph that holds it or, if it is kept apart, that first cites it."""
    citing: dict[str, Element] = {}
    for reference in page.xpath("body//p//xref[not(ancestor::fig or ancestor::table-wrap)]"):
        for target in reference.get("rid", "").split():
            citing.setdefault(target, reference)
    for float_ in reversed(list(page.iter(*_FLOATS))):
        is_apart = float_.getparent().tag in {"floats-group", "floats-wrap"}
        anchor = citing.get(float_.get("id"), float_) if is_apart else float_
        paragraphs = list(anchor.iterancestors("p"))
        if paragraphs and next(float_.iterancestors(*_FLOATS), None) is None:
            float_.addprevious(_element("span", f" {float_.tail or ''}"))
            float_.tail = None
            paragraphs[-1].addnext(float_)


def _respell_formulas(page: Element) -> None:
    for formula in list(page.iter("disp-formula", "inline-formula")):
        tex = formula.findtext(".//tex-math") or ""
        tex = (body[1] if (body := _TEX_BODY.search(tex)) else tex).strip().strip("$")
        if (label := formula.find("label")) is not None:
            number = _element("span", f"{''.join(label.itertext())} {formula.tail or ''}")
            formula.tail = None
            formula.addnext(number)
            etree.strip_elements(formula, "label", with_tail=False)
        if formula.tag == "disp-formula":
            formula.set("display", "block")
        for inner in formula.iter("math"):
            inner.tag = "mrow"
        formula.tag = "math"
        formula.set("alttext", tex)


def _respell_floats(page: Element) -> None:
    for float_ in list(page.iter(*_FLOATS)):
        caption = _element("figcaption")
        for part in list(float_.iterchildren("label", "caption")):
            caption.append(part)
            for title in (part, *part.iter("title")):
                title.tag = "p"
        for foot in float_.iterchildren("table-wrap-foot", "attrib"):
            foot.tag = "footer"
        if float_.tag in {"fig", "fig-group"}:
            float_.insert(0, caption)
            float_.insert(0, _element("img"))
        else:
            if float_.find(".//table") is None:  # The table is a picture.
                float_.insert(0, _element("table"))
            float_.insert(0, caption)
        float_.tag = "figure"


def _respell_text(page: Element) -> None:
    for label in list(page.iter("label")):
        label.tail = f" {label.tail or ''}"
        if (labelled := label.getnext()) is not None and labelled.tag in {"title", "p"}:
            label.tail, labelled.text = f" {labelled.text or ''}", None
            labelled.insert(0, label)
    for title in page.iter("title"):
        if title.getparent().tag in _SECTIONS:
            level = sum(section.find("title") is not None for section in title.iterancestors(*_SECTIONS))
            title.attrib.update({"role": "heading", "aria-level": str(level)})
    for citation in page.iter("element-citation", "citation", "nlm-citation", "name", "def-item"):
        for part in citation.iterdescendants():
            if part.tag == "p":
                part.tag = "span"
            if part.tag not in {"italic", "bold", "sup", "sub", "span"}:
                part.tail = part.tail or " "
    for element in page.iter():
        if element.tag == "list":
            element.tag = "ol" if element.get("list-type") in _LIST_TYPES else "ul"
            element.set("type", _LIST_TYPES.get(element.get("list-type"), ""))
        elif element.tag in _HTML:
            if element.tag == "fn":
                element.set("role", "doc-footnote")
            element.tag = _HTML[element.tag]
