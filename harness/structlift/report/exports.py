"""Tables as CSV, Markdown and LaTeX. In each, users' text stays text."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence

from structlift.report.table import Cell, Column, Table

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_MARKDOWN_SPECIALS = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LATEX_SPECIALS = str.maketrans(
    {special: f"\\{special}" for special in "#$%&_{}"}
    # After the `\\` that ends a row, a bracket or a star would be read as its argument.
    | {special: f"{{{special}}}" for special in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def as_csv(table: Table) -> str:
    """Values at full precision, under the columns' keys."""
    stream = io.StringIO()
    csv.writer(stream).writerows(zip(*(fields for c in table.columns for fields in _csv_columns(c)), strict=True))
    return stream.getvalue()


def as_markdown(tables: Sequence[Table], verdict: Sequence[str], recipe: str) -> str:
    blocks = ["## Verdict", "\n".join(f"- {_markdown(statement)}" for statement in verdict)]
    for table in tables:
        titles, *rows = _lines(
            table, _markdown, lambda cell: cell.text + "\\*" * bool(cell.significant) + _bounds(cell)
        )
        rules = ["---" if column.is_text else "---:" for column in table.columns]
        grid = "\n".join(f"| {' | '.join(line)} |" for line in (titles, rules, *rows))
        blocks += [f"## {_markdown(table.title)}", grid, _markdown(table.note)]
    return "\n\n".join(filter(None, [*blocks, _markdown(recipe)])) + "\n"


def as_latex(tables: Sequence[Table], recipe: str) -> str:
    def number(cell: Cell) -> str:
        text = cell.text.replace("%", r"\%") + "$^*$" * bool(cell.significant) + _bounds(cell)
        return text.replace("-", r"\textminus{}")

    lines = [r"% Needs \usepackage{booktabs,adjustbox}.", f"% {_latex(recipe)}"]
    for table in tables:
        titles, *rows = (" & ".join(line) + r" \\" for line in _lines(table, _latex, number))
        alignment = "".join("l" if column.is_text else "r" for column in table.columns)
        caption = _latex(f"{table.title}. {table.note}")
        lines += ["", r"\begin{table}", r"\centering", rf"\caption{{{caption}}}"]
        lines += [r"\begin{adjustbox}{max width=\linewidth}", rf"\begin{{tabular}}{{{alignment}}}"]
        lines += [r"\toprule", titles, r"\midrule", *rows, r"\bottomrule"]
        lines += [r"\end{tabular}", r"\end{adjustbox}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def _csv_columns(column: Column) -> Iterator[list[object]]:
    cells = column.cells
    yield [column.key, *(_not_a_formula(cell.value) for cell in cells)]
    if any(cell.interval for cell in cells):
        for side, name in enumerate(("low", "high")):
            yield [f"{column.key}_{name}", *(cell.interval and cell.interval[side] for cell in cells)]
    if any(cell.significant is not None for cell in cells):
        yield [f"{column.key}_significant", *(cell.significant for cell in cells)]


def _not_a_formula(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _lines(table: Table, text: Callable[[str], str], number: Callable[[Cell], str]) -> Iterator[list[str]]:
    yield [text(column.title) for column in table.columns]
    for row in table.rows:
        yield [text(cell.text) if isinstance(cell.value, str) else number(cell) for cell in row]


def _bounds(cell: Cell) -> str:
    return cell.bounds and f" {cell.bounds}"


def _markdown(text: str) -> str:
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX_SPECIALS)
