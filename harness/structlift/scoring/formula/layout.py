"""Set a formula as TeX would, and say where each token's ink falls."""

import re

from structlift.scoring.formula import pieces
from structlift.scoring.formula.boxes import (
    DISPLAY,
    EM,
    SCRIPT,
    SCRIPTSCRIPT,
    TEXT,
    Box,
    Style,
    find_glyph,
    glyph_box,
)
from structlift.scoring.formula.syntax import BIG, Node, commands

_FONTS = {
    **{name: name for name in commands("mathbf mathbb mathcal mathfrak boldsymbol")},
    **dict.fromkeys(commands("mathrm operatorname text textrm textup textmd textnormal textsf texttt rm"), "\\mathrm"),
    **dict.fromkeys(commands("textbf bf"), "\\mathbf"),
    "\\cal": "\\mathcal",
}
_SWITCHES = commands("rm bf cal")
_DECORATIONS = commands(
    "hat tilde dot ddot bar vec check breve mathring widehat widetilde overline underline underbrace Tilde Bar Vec"
)
_CLASSES = {"\\mathop": "op", "\\operatorname": "op", "\\mathbin": "bin"}
_WRAPPERS = {*_FONTS, *_CLASSES, *commands("pmb smash textit textsc emph mathit mathsf mathtt mathscr")} - _SWITCHES
_STACKS = commands("overset underset stackrel")
ARITIES = {
    **dict.fromkeys(_WRAPPERS | _DECORATIONS | commands("sqrt xrightarrow xleftarrow phantom vphantom not tag"), 1),
    **dict.fromkeys(_STACKS | commands("frac binom"), 2),
}
MATRIX_FENCES = {
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": ("\\{", "\\}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": ("\\Vert", "\\Vert"),
    "cases": ("\\{", "."),
}
DISPLAYS = "displays"  # an environment of our own: each row is a centred display

_LEVELS = {"\\displaystyle": DISPLAY, "\\textstyle": TEXT, "\\scriptstyle": SCRIPT, "\\scriptscriptstyle": SCRIPTSCRIPT}
_MATH_SPACES = {"\\,": 3, "\\thinspace": 3, "\\:": 4, "\\;": 5, "\\!": -3}
_FIXED_SPACES = {
    "~": 3.9,
    "\\ ": 3.9,
    "\\quad": 11.75,
    "\\qquad": 23.5,
    "\\enspace": 5.9,
    "\\boxed": 6.8,
    "\\fbox": 6.8,
}
_MISSING_CHARACTER = 0.28  # ems left blank by the upright font
_POINTS = {"pt": 1, "em": 11.75, "ex": 5.17, "mm": 2.845, "cm": 28.45, "in": 72.27}
_LENGTH = re.compile(rf"(\d{{1,4}}(?:\.\d*)?|\.\d+)({'|'.join(_POINTS)})")

# The space between two classes in eighteenths of an em. Scripts keep only the negative ones.
_KINDS = ("ord", "op", "bin", "rel", "open", "close", "punct", "inner")
_SPACING = {
    (left, right): space
    for left, spaces in zip(
        _KINDS,
        (
            (0, -3, 4, 5, 0, 0, 0, 3),
            (-3, -3, 0, 5, 0, 0, 0, 3),
            (4, 4, 0, 0, 4, 0, 0, 4),
            (5, 5, 0, 0, 5, 0, 0, 5),
            (0, 0, 0, 0, 0, 0, 0, 0),
            (0, -3, 4, 5, 0, 0, 0, 3),
            (3, 3, 0, 3, 3, 3, 3, 3),
            (3, -3, 4, 5, 3, 0, 3, 3),
        ),
        strict=True,
    )
    for right, space in zip(_KINDS, spaces, strict=True)
}
_BEFORE_A_SIGN = frozenset(("", "bin", "op", "rel", "open", "punct"))


def lay_out(formula: Node, line_width: float) -> Box:
    """The formula as a display, centred on a line that starts at x = 0. One that is too wide runs off its end."""
    tags = [node for node in formula.items if node.name == "\\tag"]
    members = [node for node in formula.items if node.name != "\\tag"]
    box = _list(members, Style(), line_width)
    line = Box().put(box, max(line_width - box.width, 0) / 2)
    for tag in tags[:1]:
        number = _atom(tag.items[0], Style(TEXT, font="\\mathrm"))
        left, right = (glyph_box(find_glyph(shape), tag.name, tag.at, TEXT) for shape in "()")
        label = pieces.row([left, number, right])
        line.put(label, line_width - label.width)
    return line


def _list(members: list[Node], style: Style, room: float | None = None) -> Box:
    """A run of atoms. To fit in `room`, the space around binary operators shrinks."""
    boxes: list[tuple[Box, Style]] = []
    previous = Box(kind="")
    for node in members:
        if node.name in _LEVELS:
            style = Style(_LEVELS[node.name], False, style.font)
        elif node.name in _SWITCHES:
            style = style._replace(font=_FONTS[node.name])
        else:
            box = _atom(node, style)
            if box.kind == "bin" and previous.kind in _BEFORE_A_SIGN:
                box.kind = "ord"
            elif previous.kind == "bin" and box.kind in ("rel", "close", "punct"):
                previous.kind = "ord"
            previous = box if box.kind else previous
            boxes.append((box, style))
    if previous.kind == "bin":
        previous.kind = "ord"
    whole, shrink = _spaced(boxes, 0.0)
    if room is not None and whole.width > room and shrink:
        return _spaced(boxes, min((whole.width - room) / shrink, 1))[0]
    return whole


def _spaced(boxes: list[tuple[Box, Style]], squeeze: float) -> tuple[Box, float]:
    whole, x, shrink, kind = Box(), 0.0, 0.0, ""
    for box, style in boxes:
        if box.kind:
            space = _SPACING.get((kind, box.kind), 0)
            if space < 0 or (space and style.level < SCRIPT):
                x += abs(space) * style.mu * (1 - squeeze if space == 4 else 1)
                shrink += 4 * style.mu * (space == 4)
            kind = box.kind
        whole.put(box, x)
        x += box.width
    whole.width = x
    return whole, shrink


def _atom(node: Node, style: Style) -> Box:
    base = _list(node.items, style) if node.name == "{" else _nucleus(node, style)
    if not (node.sub or node.sup):
        return base
    sub = _atom(node.sub, style.script(lowered=True)) if node.sub else None
    sup = _atom(node.sup, style.script(lowered=False)) if node.sup else None
    stacked = base.kind == "op" and style.level == DISPLAY and _takes_limits(node.name)
    return (pieces.limits if stacked or node.name == "\\underbrace" else pieces.scripts)(base, sub, sup, style)


def _takes_limits(name: str) -> bool:
    return name in ("\\sum", "\\prod", "\\coprod", "\\mathop") or name.startswith("\\big") or "lim" in name


def _nucleus(node: Node, style: Style) -> Box:
    name, items = node.name, node.items
    if not items:
        return _symbol(node, style)
    if name in _WRAPPERS:
        body = _atom(items[0], style._replace(font=_FONTS.get(name, style.font)))
        return Box(kind=_CLASSES.get(name, "ord")).put(body, 0)
    if name in ("\\frac", "\\binom", "\\atop"):
        smaller = style._replace(level=min(style.level + 1, SCRIPTSCRIPT))
        return pieces.fraction(node, _atom(items[0], smaller), _atom(items[1], smaller._replace(cramped=True)), style)
    if name == "\\left":
        return pieces.fenced(items[0], _atom(items[1], style), items[2], style)
    if name == "\\begin":
        return _environment(node, style)
    if name in _DECORATIONS:
        return pieces.decorated(
            node, _atom(items[0], style._replace(cramped=style.cramped or "under" not in name)), style
        )
    if name == "\\sqrt":
        index = _atom(node.option, style._replace(level=SCRIPTSCRIPT)) if node.option else None
        return pieces.root(node, _atom(items[0], style._replace(cramped=True)), index, style)
    if name in _STACKS:
        return _stack(node, style)
    if name in ("\\xrightarrow", "\\xleftarrow"):
        below = _atom(node.option, style.script(lowered=True)) if node.option else None
        return pieces.long_arrow(node, below, _atom(items[0], style.script(lowered=False)), style)
    body = _atom(items[0], style)
    if name == "\\not":
        body.marks = [(name + token, node.at, left, -2.6, right, 8.6) for token, _, left, _, right, _ in body.marks]
    elif name.endswith("phantom"):
        return Box(body.width if name == "\\phantom" else 0, body.height, body.depth)
    return body


def _symbol(node: Node, style: Style) -> Box:
    name = node.name
    if glyph := find_glyph(name, style.font):
        if glyph.kind == "op" and style.level == DISPLAY:
            glyph = find_glyph(f"\\displaystyle{name}") or glyph
        box = glyph_box(glyph, name, node.at, style.level)
        box.character = glyph.kind != "op"
        return box
    if len(name) == 1 and not name.isascii() and style.font == "\\mathrm":
        return Box(_MISSING_CHARACTER * style.em)
    if name in BIG:
        return pieces.big(node)
    if name == "\\hspace" and (length := _LENGTH.fullmatch(node.text)):
        return Box(float(length[1]) * _POINTS[length[2]], kind="")
    return Box(_MATH_SPACES.get(name, 0) * style.mu + _FIXED_SPACES.get(name, 0), kind="")


def _stack(node: Node, style: Style) -> Box:
    under = node.name == "\\underset"
    note, base = _atom(node.items[0], style.script(lowered=under)), _atom(node.items[1], style)
    inside = node.items[1].items
    glyph = find_glyph(inside[0].name if len(inside) == 1 else node.items[1].name)
    base.kind = "rel" if node.name == "\\stackrel" else glyph.kind if glyph and glyph.kind in ("rel", "bin") else "ord"
    box = pieces.limits(base, note if under else None, None if under else note, style)
    box.marks = box.marks[len(base.marks) :] + box.marks[: len(base.marks)]  # the note is written first
    return box


def _environment(node: Node, style: Style) -> Box:
    """Every environment is set as an `array`, which is what the benchmarks rewrite it to."""
    name = node.text
    rows = [row.items for row in node.items if any(cell.items for cell in row.items)] or [node.items[0].items]
    if node.option:
        columns = "".join(item.name for item in node.option.items if item.name in ("l", "c", "r")) or "c"
    elif name == "aligned":
        columns = ("rl" * max(map(len, rows)))[: max(map(len, rows))]
    else:
        columns = "ll" if name == "cases" else "l" * len(rows[0]) if name.endswith("matrix") else "c"
    cell_style = Style(DISPLAY if name in (DISPLAYS, "gathered") else TEXT, font=style.font)
    boxes: list[list[Box]] = []
    for cells in rows:
        for start in range(0, len(cells), len(columns)):  # TeX moves surplus cells to a new row
            boxes.append([])
            for column, cell in enumerate(cells[start : start + len(columns)]):
                operand = [Node("{", cell.at)] if name == "aligned" and column % 2 else []
                boxes[-1].append(_list(operand + cell.items, cell_style))
    box = pieces.array(boxes, columns, style, row_gap=2.8 * EM if name == DISPLAYS else 0)
    if name not in MATRIX_FENCES:
        return box
    opening, closing = MATRIX_FENCES[name]
    return pieces.fenced(Node("\\left", node.at, text=opening), box, Node("\\right", node.at, text=closing), style)
