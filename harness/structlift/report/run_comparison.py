"""Two runs side by side in the terminal."""

from rich.text import Text

from structlift.report.layout import prose, show, titled
from structlift.report.table import Column, Table, change, change_here, count, counted, percent, words
from structlift.report.tables import INTERVALS, MEASURE_NAMES
from structlift.study.run_comparison import RunComparison

_MOST_LISTED = 10


def print_comparison(found: RunComparison) -> None:
    changes = found.conditions.values()
    columns = [
        Column("Before %", [percent(each.before) for each in changes]),
        Column("After %", [percent(each.after) for each in changes]),
        Column("Change, points", [change(each.difference) for each in changes]),
        Column("On these documents", [change_here(each.difference) for each in changes]),
        Column("Better", [count(sum(q.after > q.before for q in each.changed)) for each in changes]),
        Column("Worse", [count(sum(q.after < q.before for q in each.changed)) for each in changes]),
        Column("Not asked", [count((each.difference and each.difference.unknown) or None) for each in changes]),
    ]
    measure = MEASURE_NAMES[found.measure].capitalize()
    title = f"{measure} on {counted(found.questions, 'question')}: {found.before} before, {found.after} after"
    lines = [*titled(Table.of(title, words("Condition", found.conditions), columns)), *prose(INTERVALS, "dim")]
    for run, questions, names in zip(
        (found.before, found.after), found.unpaired, found.unpaired_conditions, strict=True
    ):
        if alone := [*([counted(questions, "question")] if questions else []), *names]:
            lines += prose(f"Only in {run}, and not compared: {', '.join(alone)}.")
    lines += _listing("Settings that differ", found.settings or ["none"])
    for name, each in found.conditions.items():
        told = [f"{q.before:.0%} to {q.after:.0%}: {q.question} ({q.id}, {q.doc})" for q in each.changed[:_MOST_LISTED]]
        if rest := len(each.changed) - len(told):
            told.append(f"and {rest:,} more; --json has them all")
        lines += _listing(f"Questions that changed under {name}", told) if told else []
    show(lines)


def _listing(title: str, items: list[str]) -> list[Text]:
    return [Text(), *prose(title, "bold"), *(line for item in items for line in prose(item, bullet="- "))]
