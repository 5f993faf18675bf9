"""Word's equations (OMML), respelled as MathML and read as that."""

from lxml import etree

from structlift.readers.docx.package import value
from structlift.readers.mathml import mathml_latex
from structlift.readers.trees import Element

# The MathML element, and the parts that are its children.
_LAYOUTS = {
    "f": "mfrac num den",
    "sSup": "msup e sup",
    "sSub": "msub e sub",
    "sSubSup": "msubsup e sub sup",
    "limLow": "munder e lim",
    "limUpp": "mover e lim",
    "sPre": "mmultiscripts e mprescripts sub sup",
}


def equation_latex(equation: Element) -> str:
    return mathml_latex(_mathml(equation))


def _node(tag: str, *children: Element, text: str | None = None, **attributes: str) -> Element:
    node = etree.Element(tag, attributes)
    node.text = text
    node.extend(children)
    return node


def _mathml(element: Element | None) -> Element:
    if element is None or element.tag in {"del", "moveFrom"}:
        return _node("mrow")
    tag = element.tag

    def part(name: str) -> Element:
        return _node(name) if name == "mprescripts" else _mathml(element.find(name))

    def setting(name: str, default: str) -> str:
        return default if (given := value(element.find(f"{tag}Pr/{name}"))) is None else given

    if tag == "t":
        return _node("mtext", text=element.text)
    if tag in _LAYOUTS:
        layout, *names = _LAYOUTS[tag].split()
        return _node(layout, *map(part, names), linethickness="0" if setting("type", "") == "noBar" else "")
    if tag == "rad":
        has_degree = element.find("deg//t") is not None
        return _node("mroot", part("e"), part("deg")) if has_degree else _node("msqrt", part("e"))
    if tag == "nary":
        return _node(
            "mrow", _node("msubsup", _node("mo", text=setting("chr", "∫")), part("sub"), part("sup")), part("e")
        )
    if tag in {"acc", "bar"}:
        return _node("mover", part("e"), _node("mo", text=setting("chr", "^" if tag == "acc" else "¯")))
    if tag == "func":
        return _node("mrow", part("fName"), _node("mspace"), part("e"))
    cells = map(_mathml, element.iterfind("e"))
    if tag == "d":
        marks = {"open": setting("begChr", "("), "close": setting("endChr", ")"), "separators": setting("sepChr", "|")}
        return _node("mfenced", *cells, **marks)
    if tag in {"mr", "eqArr"}:
        return _node("mtr" if tag == "mr" else "mtable", *cells)
    children = (_mathml(child) for child in element if not child.tag.endswith("Pr"))
    return _node("mtable" if tag == "m" else "mrow", *children)
