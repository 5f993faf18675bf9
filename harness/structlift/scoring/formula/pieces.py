"""How TeX builds scripts, fractions, roots, accents and arrays out of boxes (The TeXbook, appendix G).

The constants are the parameters of the Computer Modern symbol and extension fonts, in ems.
"""

import math
from collections.abc import Sequence

from structlift.scoring.formula.boxes import DISPLAY, EM, TEXT, Box, Style, find_glyph, glyph_box, glyphs
from structlift.scoring.formula.syntax import Node

_NULL_DELIMITER = 1.2
_X_HEIGHT = 0.431
_DELIMITER_SIZES = {"\\big": 1.2, "\\Big": 1.8, "\\bigg": 2.4, "\\Bigg": 3.0}
_SAME_SHAPE = {
    **dict.fromkeys(("\\vert", "\\lvert", "\\rvert"), "|"),
    **dict.fromkeys(("\\Vert", "\\lVert", "\\rVert"), "\\|"),
    "\\lbrace": "\\{",
    "\\rbrace": "\\}",
    "\\lbrack": "[",
    "\\rbrack": "]",
    "<": "\\langle",
    ">": "\\rangle",
    "\\lgroup": "(",
    "\\rgroup": ")",
}
_BASELINE_SKIP, _COLUMN_GAP = 14.5, 5.0


def ink(token: str, at: int, width: float, height: float, depth: float = 0.0) -> Box:
    return Box(width, height, depth, [(token, at, 0.0, -depth, width, height)])


def scripts(base: Box, sub: Box | None, sup: Box | None, style: Style) -> Box:
    em, small = style.em, style.script(lowered=False).em
    up, down = (0.0, 0.0) if base.character else (base.height - 0.386 * small, base.depth + 0.05 * small)
    if sup:
        least = 0.289 if style.cramped else 0.413 if style.level == DISPLAY else 0.363
        up = max(up, least * em, sup.depth + _X_HEIGHT * em / 4)
    if sub and sup:
        down = max(down, 0.247 * em)
        if (crowding := 4 * style.rule - (up - sup.depth) + (sub.height - down)) > 0:
            lift = max(0.8 * _X_HEIGHT * em - (up - sup.depth), 0)
            up, down = up + lift, down + crowding - lift
    elif sub:
        down = max(down, 0.15 * em, sub.height - 0.8 * _X_HEIGHT * em)
    box = Box(kind=base.kind or "ord").put(base, 0)
    box.width -= base.italic
    if sub:
        box.put(sub, base.width - base.italic, -down)
    if sup:
        box.put(sup, base.width, up)
    box.width += 0.5
    return box


def limits(base: Box, below: Box | None, above: Box | None, style: Style) -> Box:
    em = style.em
    box = Box(max(part.width for part in (base, below, above) if part), kind=base.kind or "ord")
    width = box.width
    box.put(base, (width - base.width) / 2)
    if below:
        drop = base.depth + max(0.167 * em, 0.6 * em - below.height) + below.height
        box.put(below, (width - below.width - base.italic) / 2, -drop).depth += 0.1 * em
    if above:
        rise = base.height + max(0.111 * em, 0.2 * em - above.depth) + above.depth
        box.put(above, (width - above.width + base.italic) / 2, rise).height += 0.1 * em
    box.width = width
    return box


def fraction(node: Node, over: Box, under: Box, style: Style) -> Box:
    em, rule, display, barred = style.em, style.rule, style.level == DISPLAY, node.name == "\\frac"
    up, down = (0.677 * em, 0.686 * em) if display else ((0.394 if barred else 0.444) * em, 0.345 * em)
    width = max(over.width, under.width)
    box = Box()
    if barred:
        clearance = (3.5 if display else 1.5) * rule
        up, down = max(up, style.axis + clearance + over.depth), max(down, under.height + clearance - style.axis)
        box.put(ink(node.name, node.at, width, rule / 2, rule / 2), 0, style.axis)
    else:
        spread = max((7 if display else 3) * rule - (up - over.depth) + (under.height - down), 0) / 2
        up, down = up + spread, down + spread
    box.put(over, (width - over.width) / 2, up).put(under, (width - under.width) / 2, -down)
    size = (2.39 if display else 1.01) * em
    shapes = "()" if node.name == "\\binom" else ".."
    left, right = (delimiter(shape, node.name, node.at, size, style) for shape in shapes)
    return row([left, box, right])


def row(boxes: Sequence[Box], kind: str = "ord") -> Box:
    whole = Box(kind=kind)
    for box in boxes:
        whole.put(box, whole.width)
    return whole


def root(node: Node, body: Box, index: Box | None, style: Style) -> Box:
    em, rule = style.em, style.rule
    gap = rule + (_X_HEIGHT * em if style.level == DISPLAY else rule) / 4
    needed = body.height + body.depth + gap + rule
    size, sign = (em, 0.833 * em) if needed <= em else (_next_size(needed), EM)
    top = body.height + gap + (size - needed) / 2 + rule
    box = Box(height=top + rule, depth=size - top)
    start = max(5 * style.mu + index.width - 10 * style.mu, 0) if index else 0
    box.marks.append((node.name, node.at, start + sign / 10, top - size, start + sign + body.width, top))
    if index:
        box.put(index, 5 * style.mu, 0.6 * (box.height - box.depth))
    return box.put(body, start + sign)


def _next_size(needed: float) -> float:
    """Large delimiters come in steps of 0.6 em, from 1.2 em."""
    return max(math.ceil(needed / (0.6 * EM)), 2) * 0.6 * EM


def delimiter(shape: str, token: str, at: int, size: float, style: Style) -> Box:
    """The smallest form of the delimiter that is `size` tall, centred on the axis."""
    shape = _SAME_SHAPE.get(shape, shape)
    if f"\\big{shape}" not in glyphs():
        return Box(_NULL_DELIMITER)
    if size <= style.em:
        return glyph_box(find_glyph(shape), token, at, style.level).on_axis(style)
    size = _next_size(size)
    glyph = glyphs()[next((name for name, ems in _DELIMITER_SIZES.items() if size < ems * EM + 1), "\\Bigg") + shape]
    top, bottom = style.axis + size / 2, style.axis - size / 2
    return Box(glyph.width, top, -bottom, [(token, at, glyph.left, bottom, glyph.right, top)])


def big(node: Node) -> Box:
    name = node.name.rstrip("lrm")
    box = delimiter(node.text, node.name + node.text, node.at, _DELIMITER_SIZES[name] * EM - 1, Style(TEXT))
    box.kind = {"l": "open", "r": "close", "m": "rel"}.get(node.name[-1], "ord")
    return box


def fenced(opening: Node, body: Box, closing: Node, style: Style) -> Box:
    reach = 2 * max(body.height - style.axis, body.depth + style.axis)
    size = max(0.901 * reach, reach - 5)
    left, right = (delimiter(end.text, end.name + end.text, end.at, size, style) for end in (opening, closing))
    return row([left, body, right], "inner")


def decorated(node: Node, body: Box, style: Style) -> Box:
    """An accent, a line or a brace, above or below its argument."""
    name, em, rule = node.name, style.em, style.rule
    box = Box(body.width, kind="op" if name == "\\underbrace" else "ord")
    if name == "\\overline":
        box.put(ink(name, node.at, body.width, rule), 0, body.height + 3 * rule).height += rule
    elif name == "\\underline":
        box.put(ink(name, node.at, body.width, 0, rule), 0, -body.depth - 3 * rule).depth += rule
    elif name == "\\underbrace":
        box.put(ink(name, node.at, max(body.width, 1.8 * EM), 0, 0.55 * EM), 0, -body.depth - 0.5).depth += 1
    else:
        rise = max(body.height - _X_HEIGHT * em, 0)
        if name.startswith("\\wide"):
            width = min(max(body.width, 0.55 * em), 1.44 * em)
            box.put(ink(name, node.at, width, 0.18 * em), (body.width - width) / 2, rise + 0.57 * em)
        else:
            box.put(glyph_box(find_glyph(name.lower()), name, node.at, style.level), body.width / 2, rise)
        box.width = body.width
    return box.put(body, (box.width - body.width) / 2)


def long_arrow(node: Node, below: Box | None, above: Box, style: Style) -> Box:
    width = max(EM, max(above.width, below.width if below else 0) + 14 * style.script(lowered=False).mu)
    arrow = Box(width, 4.4, 0, [(node.name, node.at, 0.7, -0.1, width - 0.7, 6.1)], "rel")
    return limits(arrow, below, above, style)


def array(rows: Sequence[Sequence[Box]], columns: str, style: Style, row_gap: float = 0.0) -> Box:
    """`columns` has `l`, `c` or `r` for each column."""
    widths = [0.0] * len(columns)
    for cells in rows:
        for column, cell in enumerate(cells):
            widths[column] = max(widths[column], cell.width)
    box, y = Box(sum(widths) + 2 * _COLUMN_GAP * len(widths)), 0.0
    for cells in rows:
        y -= max(0.7 * _BASELINE_SKIP, *(cell.height for cell in cells))
        x = _COLUMN_GAP
        for cell, width, alignment in zip(cells, widths, columns, strict=False):
            box.put(cell, x + (width - cell.width) * "lcr".index(alignment) / 2, y)
            x += width + 2 * _COLUMN_GAP
        y -= max(0.3 * _BASELINE_SKIP, *(cell.depth for cell in cells)) + row_gap
    box.depth = -y
    return box.on_axis(style)
