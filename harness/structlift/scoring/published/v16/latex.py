"""A formula's delimiters, tags and rows, as v1.6 finds them."""

import re
from collections.abc import Iterator
from itertools import pairwise

INLINE_SPANS = {"$": "$", "\\(": "\\)"}
_DELIMITERS = (("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)"), ("$", "$"))
_TAG = re.compile(r"\\tag\*?\s*\{")
_MARK = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\\\(?:\[[^\]\[]*\])?|\\.|[{}&]", re.DOTALL)
_ALIGNING = "aligned|alignedat|align|split|gathered|gather|multline|flalign|eqnarray"
_ENVIRONMENT = re.compile(rf"\\begin\{{(array|cases|{_ALIGNING})\*?\}}")
_ARGUMENTS = re.compile(r"\s*(\{[^{}]*\})(?:\s*\{[^{}]*\})*")
_WRAPPER = re.compile(r"\\left\s*(?:\\\{|\.)\s*")
_WRAPPER_END = re.compile(r"\s*\\right\s*(?:\\\}|\.)")
_EQUATION_NUMBER = re.compile(r"(?:\\q?quad\s*)*\(\s*[\w.-]*\d[\w.-]*\s*\)$")
_LOGIC = re.compile(
    r"\\(?:Leftrightarrow|Long(?:left)?rightarrow|Rightarrow|Updownarrow|long(?:left)?rightarrow|(?:up|down)arrow"
    r"|because|therefore|exists|forall|implies)|单调|否定"
)
_WORDS = re.compile(r"\\(?:text|mathrm|operatorname)")
_NEW_STEP = re.compile(r"[&\s]*(?:\(?\d|\\(?:Right|Leftright|Long(?:left)?right|(?:long)?right)arrow)")
_LOGIC_WITHIN_CHARACTERS = 200


def peeled(latex: str) -> str:
    latex = latex.strip()
    while pair := next((pair for pair in _DELIMITERS if _lies_between(latex, *pair)), None):
        latex = latex[len(pair[0]) : -len(pair[1])].strip()
    return latex


def without_tags(latex: str) -> str:
    return without_command(latex, _TAG).replace("\\notag", "").replace("\\nonumber", "")


def without_command(latex: str, opener: re.Pattern[str]) -> str:
    """`opener` ends with the brace that opens the command's argument."""
    kept, taken = [], 0
    while (found := opener.search(latex, taken)) and (end := _group_end(latex, found.end() - 1)):
        kept.append(latex[taken : found.start()])
        taken = end
    return "".join(kept) + latex[taken:]


def rows_of(formula: str) -> list[str]:
    """Two rows or more, or none if the formula is kept whole."""
    latex = peeled(formula)
    if "\\\\" not in latex:
        return []
    wrapper = _WRAPPER.match(latex)
    opener = _ENVIRONMENT.match(latex, wrapper.end() if wrapper else 0)
    if not opener or not (closer := _closer(latex, opener.start())):
        return _rows(latex)
    body, after = latex[opener.end() : closer.start()], latex[closer.end() :]
    arguments = _ARGUMENTS.match(body)
    spec, body = (arguments[1], body[arguments.end() :]) if arguments else ("", body)
    rows = _rows(body)
    if not rows or _is_kept_whole(opener[1], spec, body, rows, wrapped=bool(wrapper)):
        return []
    trailing = _EQUATION_NUMBER.sub("", without_tags(_WRAPPER_END.sub("", after, 1)).strip())
    return [*rows[:-1], f"{rows[-1]} {trailing}".strip()]


def cases_as_arrays(latex: str) -> str:
    """A `cases` that lists the steps of an argument, written as the array that the gold would have."""
    kept, taken = [], 0
    while (start := latex.find("\\begin{cases}", taken)) >= 0 and (closer := _closer(latex, start)):
        body, after = latex[start + len("\\begin{cases}") : closer.start()], latex[closer.end() :]
        is_argument = _LOGIC.search(body + after[:_LOGIC_WITHIN_CHARACTERS]) or _opens_with_rows(after.lstrip())
        if is_argument and _rows(body) and not _has_columns(body):
            kept += [latex[taken:start], f"\\left\\{{ \\begin{{array}}{{l}}{body}\\end{{array}} \\right."]
        else:
            kept.append(latex[taken : closer.end()])
        taken = closer.end()
    return "".join(kept) + latex[taken:]


def _lies_between(latex: str, opener: str, closer: str) -> bool:
    return len(latex) >= len(opener + closer) and latex.startswith(opener) and latex.endswith(closer)


def _is_kept_whole(environment: str, spec: str, body: str, rows: list[str], *, wrapped: bool) -> bool:
    if environment == "cases":
        return _has_columns(body) or not _LOGIC.search(body)
    is_nested, has_steps = "\\begin{" in body, any(map(_NEW_STEP.match, rows[1:]))
    if environment == "array":
        columns = "".join(re.findall("[lcr]", spec))
        is_list = len(columns) in (1, 2) and columns != "cc"
        return not is_list or (wrapped and set(columns) == {"l"}) or (is_nested and has_steps)
    if not wrapped:
        return is_nested and has_steps
    left_sides = sum(bool(row.partition("&")[0].strip()) for row in rows if "&" in row)
    return is_nested or has_steps or left_sides >= 2 or any(map(_WORDS.search, rows[1:]))


def _opens_with_rows(latex: str) -> bool:
    closer = _ENVIRONMENT.match(latex) and _closer(latex, 0)
    return bool(closer and "\\\\" in latex[: closer.start()])


def _marks(latex: str, start: int = 0) -> Iterator[tuple[re.Match[str], int]]:
    """Each brace, command and `&`, with the number of groups and environments that are open after it."""
    depth = 0
    for mark in _MARK.finditer(latex, start):
        depth = max(depth + mark[0].startswith(("{", "\\begin{")) - mark[0].startswith(("}", "\\end{")), 0)
        yield mark, depth


def _closer(latex: str, start: int) -> re.Match[str] | None:
    """The end of the group or environment that opens at `start`."""
    return next((mark for mark, depth in _marks(latex, start) if not depth), None)


def _group_end(latex: str, start: int) -> int:
    return closer.end() if (closer := _closer(latex, start)) else 0


def _has_columns(latex: str) -> bool:
    return any(mark[0] == "&" and not depth for mark, depth in _marks(latex))


def _rows(latex: str) -> list[str]:
    breaks = [mark.span() for mark, depth in _marks(latex) if mark[0].startswith("\\\\") and not depth]
    parts = (latex[start:end] for (_, start), (end, _) in pairwise([(0, 0), *breaks, (len(latex), 0)]))
    rows = [row for part in parts if (row := without_tags(part).strip())]
    return rows if rows[1:] else []
