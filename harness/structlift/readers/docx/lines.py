"""The text of one paragraph as Word shows it with all changes accepted, and what is anchored in it."""

from lxml import etree

from structlift.readers.docx.equations import equation_latex
from structlift.readers.docx.package import Package, is_on, value
from structlift.readers.mathml import inline_formula
from structlift.readers.trees import TICKED, UNTICKED, Element
from structlift.text.typography import Script, join_runs

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = frozenset({"pPr", "rPr", "sdtPr", "del", "moveFrom", "Fallback", "rt"})
_SCRIPTS: dict[str | None, Script] = {"superscript": "sup", "subscript": "sub"}
# These fonts draw a sign where others have a letter, and Word stores the letter's code, or that plus 0xF000.
_FONTS = {
    "Symbol": str.maketrans(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIKLMNOPQRSTUWXYZ-£³´¸¹»®¬¥·Öåò¢",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙΚΛΜΝΟΠΘΡΣΤΥΩΞΨΖ−≤≥×÷≠≈→←∞•√∑∫′",
    ),
    "Wingdings": str.maketrans("þýx¨oüûà", f"{TICKED * 3}{UNTICKED * 2}✓✗→"),
    "Wingdings 2": str.maketrans("RST£PO", f"{TICKED * 3}{UNTICKED}✓✗"),
}
_PRIVATE = {0xF000 + code: code for code in range(32, 256)}


class Line:
    """`note_marks` gives the mark of each footnote and endnote, by the element that refers to it."""

    def __init__(self, paragraph: Element, package: Package, note_marks: dict[Element, str]) -> None:
        self.pictures: list[Element] = []
        self.notes: list[Element] = []
        self.formulas: list[str] = []
        self._package, self._note_marks = package, note_marks
        self._runs: list[tuple[str, Script]] = []
        self._script: Script = ""
        self._font: str | None = None
        walker = etree.iterwalk(paragraph, events=("start",))
        for _, element in walker:
            if element.tag in _UNSEEN or not self._read(element):
                walker.skip_subtree()
        self.text = join_runs(self._runs).strip()
        self.is_formula = len(self.formulas) == 1 and self.text == inline_formula(self.formulas[0]).strip()

    def _read(self, element: Element) -> bool:
        """Gives whether the walk goes on into the element."""
        tag = element.tag
        if tag == "r":
            return self._open_run(element.find("rPr"))
        if tag == "t":
            self._write(element.text or "", self._font)
        elif tag in _CHARACTERS:
            self._write(_CHARACTERS[tag])
        elif tag == "sym":
            self._write(chr(int(value(element, "char") or "20", 16)), value(element, "font"))
        elif tag == "checkBox":
            state = element.find("default" if element.find("checked") is None else "checked")
            self._write(TICKED if is_on(state) else UNTICKED)
        elif tag == "ddList":
            chosen = int(value(element.find("result")) or 0)
            self._write("".join(value(entry) or "" for entry in element.findall("listEntry")[chosen : chosen + 1]))
        elif element in self._note_marks:
            self.notes.append(element)
            self._runs.append((self._note_marks[element], "sup"))
        elif tag == "oMath":
            self.formulas.append(equation_latex(element))
            last = self._runs[-1][0][-1:] if self._runs else ""
            is_apart = last.isdigit() or (len(self.formulas) > 1 and not last.isspace())
            self._runs.append((" " * is_apart + inline_formula(self.formulas[-1]), ""))
            return False
        elif tag in {"drawing", "pict", "object"}:
            self.pictures.append(element)
            return False
        return True

    def _open_run(self, own: Element | None) -> bool:
        self._script, self._font = "", None
        if own is None:
            return True
        inherited = (style.find("rPr") for style in self._package.styles(value(own.find("rStyle"))))
        settings = {item.tag: item for layer in reversed([own, *inherited]) if layer is not None for item in layer}
        self._script = _SCRIPTS.get(value(settings.get("vertAlign")), "")
        self._font = value(settings.get("rFonts"), "ascii")
        return not is_on(settings.get("vanish"))

    def _write(self, text: str, font: str | None = None) -> None:
        self._runs.append((text.translate(_PRIVATE).translate(_FONTS[font]) if font in _FONTS else text, self._script))
