"""What CommonMark does not know, or would tear apart, cut out of the text before it is parsed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from structlift.readers.latex import formula_at, without_fonts
from structlift.readers.visibility import is_hidden_tag

# Two of Unicode's noncharacters hide text from CommonMark: one stands for `$`, one keeps a line from being markup.
DOLLAR, GUARD = "\ufdd0", "\ufdd1"

# Every alternative opens with a literal, which lets the search skip ordinary text quickly.
# Code is matched only to be passed over.
_ISLAND = re.compile(
    r"""\n[ ]*+(?:
        (?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)[\s\S]*?(?P<fenced>\n[ ]*+(?P=fence)[`~]*+[ \t]*$|\Z)
      | \{(?P<index_starts>\d{1,7})\}-{8,}[ ]*$
      | ---[ ]end[ ]of[ ]page(?:\.page_number=(?P<page_ends>\d{1,7})|=(?P<index_ends>\d{1,7}))[ ]---
      | \$\$(?P<dollars>\s*+(?:[^$\n]++|\$(?!\$)|\n(?![ ]*\n))++\s*+)\$\$
      | \\(?P<command>title|chapter|(?:sub){0,2}section|author|caption|captionsetup|footnotetext|includegraphics)
        \*?(?:\[[^\[\]\n]*+\])?[ ]?\{(?P<argument>(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+)\}
      | (?P<wrapper></?chart>|\\(?:maketitle|centering)
        | \\(?:begin|end)\{(?:abstract|center|minipage|figure\*?|table\*?)\}(?:\[[!htbpH]*+\])?(?:\{[^{}\n]*+\})?)[ ]*+$
      | (?P<deep_heading>\#{7,20}[ ].*)
      | (?P<not_a_block>)(?=(?:--?|[+*=])[ ]*$(?!\n[ ]{2,}[^\s\d($-]) | >=?[ ]?[$.]?\d++(?![.)][ ]) | \+[ ]\d
        | \*[ ][pP][ ]?[<=>≤]
        | \[[^\]^\n]++\]:[ ]*+(?!\S*(?:[/\#<]|\.[a-z]))\S)
      | \\\[(?P<brackets>(?:[^\\]++|\\[^\[\]])++)\\\][ \t]*$)
    | `(?P<code>[^`\n]++)`
    | <(?i:!--\s*+page[ _:-]*+(?:number[ :=]*+)?(?P<page_starts>\d{1,7})\s*+-->
      | (?P<page_break>---[ ]Page[ ]Split[ ]--->|!--\s*+page[ _-]?break\s*+-->)
      | (?P<html_table>table[\s>])
      | (?P<maybe_hidden>(?:script|style)(?=[\s>])|[a-z][a-z\d]*+(?=\s[^<>]*?(?:hidden|none)))[^<>]*+>)
    | \$(?P<dollar>\$?)
    | \f(?P<form_feed>)
    | \\(?:(?P<escaped>[$\\](?![(b])|\$) | (?P<latex_table>begin\{(?:tabular\*?|tabularx|longtable)\})
      | \((?P<inline>(?:[^\\\n]++|\\[^()\n])++)\\\))""",
    re.MULTILINE | re.VERBOSE,
)
_TABLE_EDGES = {
    "html_table": re.compile(r"<(/?)table\b[^<>]*>", re.IGNORECASE),
    "latex_table": re.compile(r"\\(?:begin|(end))\{(?:tabular\*?|tabularx|longtable)\}"),
}
# The levels that Mathpix gives these when it writes `#` marks.
_HEADING_MARKS = {"title": "#", "chapter": "#", "section": "##", "subsection": "###", "subsubsection": "####"}
_OPENS_ROWS = re.compile(
    r"<table\b[^<>]*>\s*<(?:tr|thead|tbody|caption)\b|\\begin\{\w+\*?\}\{[^&]{0,200}&", re.IGNORECASE
)


class Piece(NamedTuple):
    """`name` is markdown, html_table, latex_table, formula, deep_heading, caption or footnotetext."""

    name: str
    value: str
    page: int | None


def cut(markdown: str) -> tuple[list[Piece], int]:
    """The pieces in order, each on the page that the marks give it, and the last page that a mark names."""
    found = list(_cut("\n" + markdown))
    marks = [(name, value) for name, value in found if name.endswith(("starts", "ends", "break"))]
    from_zero = any(name.startswith("index") or (value and int(value) == 0) for name, value in marks)
    page = None
    if marks:
        name, value = marks[0]
        page = max(int(value) + from_zero - name.endswith("starts"), 1) if value else 1
    pieces, last_page = [], 0
    for name, value in found:
        if name.endswith(("starts", "ends", "break")):
            last_page = int(value) + from_zero if value else page or 1
            page = last_page + (not name.endswith("starts"))
        else:
            pieces.append(Piece(name, value, page))
    return pieces, last_page


def _cut(text: str) -> Iterator[tuple[str, str]]:
    pending: list[str] = []
    ends: dict[str, dict[int, int]] = {}
    taken = position = 0
    while found := _ISLAND.search(text, position):
        name, position = found.lastgroup or "", found.end()
        value = found[name]
        if name in {"code", "fenced", "escaped"}:
            continue
        if name in {"dollar", "inline", "not_a_block", "maybe_hidden"}:
            respelled, position = _within_text(found, ends)
            pending += [text[taken : found.start()], respelled]
            taken = position
            continue
        if name in _TABLE_EDGES:
            if name not in ends:
                ends[name] = _ends(text, _TABLE_EDGES[name])
            if found.start() in ends[name]:
                position = ends[name][found.start()]
                value = text[found.start() : position]
            elif _OPENS_ROWS.match(text, found.start()):  # The parser stopped in mid-table.
                position = text.find("\n\n", position) % (len(text) + 1)
                value = text[found.start() : position] + "\\end{tabular}" * (name == "latex_table")
            else:
                continue
        pending.append(text[taken : found.start()])
        taken = position
        if name == "argument":
            name, value = found["command"], " ".join(without_fonts(value).replace("\\\\", " ").split())
        if (block := _as_markdown(name, value)) is not None:
            pending.append(f"\n\n{block}\n\n")
            continue
        yield "markdown", "".join(pending)
        pending = []
        if name in {"page_break", "form_feed"}:
            yield "page_break", ""
        else:
            yield "formula" if name in {"dollars", "brackets"} else name, value
    yield "markdown", "".join([*pending, text[taken:]])


def _within_text(found: re.Match[str], ends: dict[str, dict[int, int]]) -> tuple[str, int]:
    """What CommonMark is given in place of something that it would misread, and where that ends."""
    text, start, end = found.string, found.start(), found.end()
    if found.lastgroup == "inline":
        return f"${found['inline'].strip()}$", end
    if found.lastgroup == "not_a_block":  # A nil cell, "> 65 years", "+ 5%" or "[1]: Estimated".
        return found[0] + GUARD, end
    if found[0] == "$":
        formula = formula_at(text, start)
        return (f"${formula[1].strip()}$", formula.end()) if formula else (DOLLAR, end)
    if found[0] == "$$" or not is_hidden_tag(found[0]):
        return found[0], end
    if (tag := f"<{found['maybe_hidden'].lower()}") not in ends:
        ends[tag] = _ends(text, re.compile(rf"<(/?){tag[1:]}\b[^<>]*>", re.IGNORECASE))
    return ("", ends[tag][start]) if start in ends[tag] else (found[0], end)


def _as_markdown(command: str, argument: str) -> str | None:
    """The LaTeX that Mathpix and Nougat mix into their Markdown, where Markdown can say the same."""
    if command in _HEADING_MARKS:
        return f"{_HEADING_MARKS[command]} {argument} #"
    return {"author": argument, "includegraphics": "![]()", "captionsetup": "", "wrapper": ""}.get(command)


def _ends(text: str, edges: re.Pattern[str]) -> dict[int, int]:
    """Where each element that is closed ends, by where it starts."""
    ends, starts = {}, []
    for edge in edges.finditer(text):
        if not edge[1]:
            starts.append(edge.start())
        elif starts:
            ends[starts.pop()] = edge.end()
    return ends
