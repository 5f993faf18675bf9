"""The tables and findings of `structlift score`, for the terminal, the page and the exports."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from structlift.report.table import Cell, Column, Table, count, counted, score, words
from structlift.scoring.collection.result import MAIN_SCORES, Scores

_DOCUMENTS_NAMED = 3
_SHADE_BELOW = (0.85, 0.7, 0.5)


def score_findings(result: Scores) -> Iterator[str]:
    """The scores in plain words; the main finding comes first."""
    values = {name.replace("_", " "): value for name in MAIN_SCORES if (value := result.scores.get(name)) is not None}
    if len({f"{value:.3f}" for value in values.values()}) > 1:
        low, *_, high = sorted(values, key=values.__getitem__)
        yield f"The weakest part is {low}, at {values[low]:.3f}; the strongest is {high}, at {values[high]:.3f}."
    elif values:
        yield f"The score is {max(values.values()):.3f} for {', '.join(values)}."
    if result.missing:
        yield f"{counted(len(result.missing), 'document')} had no usable prediction and scored zero."
    if result.unmatched:
        yield f"{counted(len(result.unmatched), 'prediction')} had no gold and went unscored."
    for name, summary in result.summaries.items():
        if name in MAIN_SCORES and summary.failed:
            yield f"{counted(summary.failed, f'{name} sample')} failed; failed samples stay in the mean."


def score_notes(result: Scores) -> Iterator[str]:
    """Oddities of the benchmark that touched these scores, and warnings from reading."""
    for note in result.notes:
        ids = ", ".join(note.documents[:_DOCUMENTS_NAMED]) + ", …" * (len(note.documents) > _DOCUMENTS_NAMED)
        where = f" ({counted(len(note.documents), 'document')}: {ids})" if ids else ""
        yield f"{f'Note on {note.score}' if note.score else 'Warning'}: {note.text}{where}."


def parser_notes(results: Mapping[str, Scores]) -> Iterator[str]:
    """A note that holds for only some of the parsers names them."""
    parsers: dict[str, list[str]] = {}
    for parser, result in results.items():
        for note in score_notes(result):
            parsers.setdefault(note, []).append(parser)
    for note, names in parsers.items():
        yield note if len(names) == len(results) else f"{', '.join(names)}. {note}"


def score_recipe_line(recipe: Mapping[str, Any]) -> str:
    settings = [
        f"{key.replace('_', ' ')} {recipe[key]}" for key in ("match_method", "renderer", "sample") if recipe[key]
    ]
    return "; ".join([f"structlift {recipe['version']}", f"protocol {recipe['protocol_version']}", *settings])


def measured_scores(result: Scores) -> dict[str, Cell]:
    return {name: score(value) for name, value in result.scores.items() if value is not None}


def scores_table(result: Scores, *averages: str) -> Table:
    """`averages` names the other ways of averaging to show."""
    values = measured_scores(result)
    found = [result.summaries.get(name) for name in values]
    columns = [Column("Value", list(values.values()), "value")]
    for keys, cell in ((averages, score), (("documents", "scored", "failed"), count)):
        for key in keys:
            cells = [cell(getattr(summary, key, None)) for summary in found]
            columns.append(Column(key.replace("_", " ").capitalize(), cells, key))
    noted = {note.score for note in result.notes}
    columns.append(words("Note", ["see below" * (name in noted) for name in values], "note"))
    return Table.of(
        f"Scores under {result.recipe['protocol_version']}, from 0 to 1; higher is better",
        words("Score", values, "score"),
        columns,
    )


def links_table(result: Scores) -> Table:
    verdicts = next(iter(result.links.values()), {})
    columns = (Column(v.capitalize(), [count(found[v]) for found in result.links.values()]) for v in verdicts)
    return Table.of("Links", words("Role", result.links), columns)


def parts_table(title: str, parts: Mapping[str, Mapping[str, float]], names: Iterable[str]) -> Table:
    """The named scores of each document, or of each value of an attribute."""
    columns = (Column(name, [_shaded(part.get(name)) for part in parts.values()], name) for name in names)
    return Table.of(f"By {title}", words(title, parts, title), columns)


def breakdown_table(result: Scores, attribute: str, names: Iterable[str], most: int) -> Table:
    parts = dict(islice(result.breakdowns[attribute].items(), most))
    table = parts_table(attribute, parts, names)
    values, *scores = table.columns
    counts = Column("documents", [count(result.breakdown_documents[attribute][value]) for value in parts])
    note = f"These are {most:,} of {len(result.breakdowns[attribute]):,}; scores.json has them all."
    return Table(
        table.title,
        [values, counts, *scores] if scores else [values],
        note * (len(parts) < len(result.breakdowns[attribute])),
    )


def _shaded(value: float | None) -> Cell:
    depth = 0 if value is None else sum(value < limit for limit in _SHADE_BELOW)
    return replace(score(value), tone=f"down-{depth}") if depth else score(value)
