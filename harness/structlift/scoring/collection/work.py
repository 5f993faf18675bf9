"""One document's work: read both sides, take the protocol's samples, and tally them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from structlift.errors import InputError, LimitError
from structlift.model import Document, Kind
from structlift.readers import markdown, omnidocbench
from structlift.readers.catalogue import Entry
from structlift.readers.files import File
from structlift.readers.formats import reader_for
from structlift.readers.omnidocbench import Record
from structlift.scoring.collection.jobs import Job, Source, loaded
from structlift.scoring.collection.tally import DocumentTallies, tallied
from structlift.scoring.collection.task import Recognition, Task
from structlift.scoring.published import keys as published_keys
from structlift.scoring.published import multipage, oddities
from structlift.scoring.published.elements import Element, as_markdown, figure_image, markdown_elements
from structlift.scoring.published.pages import Scorer, latex_as_html, markdown_samples, record_samples
from structlift.scoring.published.relations import relation_samples
from structlift.scoring.published.v16 import elements as v16_elements
from structlift.scoring.published.v16 import keys as v16_keys
from structlift.scoring.published.v16 import pages as v16_pages
from structlift.scoring.samples import Note, Sample, table_samples
from structlift.scoring.strict import content_samples, structure_samples
from structlift.text.typography import strict_text

NO_PREDICTION = "no prediction"

_KEYS_AND_CONTENT = {"table": ("html", "table"), "equation_isolated": ("latex", "formula")}


_EMPTY_TABLE = Note("table", "a reference table is empty, so it says nothing of the prediction")


class _Scored(NamedTuple):
    """A prediction without a text is a structure alone."""

    samples: list[Sample]
    notes: set[Note]
    has_text: bool = True


def score_document(job: Job) -> DocumentTallies:
    """A prediction that is absent, unreadable or past a limit scores zero wherever the gold has something."""
    task = job.task
    if task.recognition and isinstance(job.gold, Record):
        samples = list(_recognition_samples(job.gold, task.recognition, task))
        is_missing = any(sample.failure == NO_PREDICTION for sample in samples)
        return tallied(
            job.id, job.attributes, samples, task.groups, NO_PREDICTION * is_missing, notes=_empty_tables(samples)
        )
    problem = NO_PREDICTION
    if job.pred is not None:
        try:
            samples, notes, has_text = _scored(job.gold, job.pred, task)
        except (InputError, LimitError) as error:
            problem = str(error)
        else:
            notes |= _empty_tables(samples)
            return tallied(job.id, job.attributes, samples, task.groups, has_text=has_text, notes=notes)
    # If the trouble lies in the gold, it is raised again here.
    try:
        samples = _scored(job.gold, None, task).samples
    except LimitError as error:
        raise InputError(task.gold, str(error), job.id) from None
    zeros = [replace(sample, value=0.0, failure=NO_PREDICTION) for sample in samples]
    return tallied(job.id, job.attributes, zeros, task.groups, problem)


def _scored(gold: Source, pred: Source | None, task: Task) -> _Scored:
    return _by_strict(gold, pred) if task.protocol.is_strict else _by_benchmark(gold, pred, task)


def _by_strict(gold: Source, pred: Source | None) -> _Scored:
    (gold_text, wanted), (pred_text, given) = loaded(gold), loaded(pred)
    excused = [r.content() for r in gold.regions if not r.is_body] if isinstance(gold, Record) else []
    content = content_samples(gold_text, pred_text, excused) if gold_text and pred_text else ()
    notes = _notices("reference", gold_text) | _notices("prediction", pred_text)
    return _Scored([*content, *structure_samples(wanted, given, gold_text)], notes, pred_text is not None)


def _by_benchmark(gold: Source, pred: Source | None, task: Task) -> _Scored:
    protocol, scorer = task.protocol, Scorer(task.protocol, task.extras)
    text = _markdown(pred, "prediction", scorer.notes) if pred else ""
    cut = v16_elements.markdown_elements if protocol.is_v16 else markdown_elements
    elements = cut(text)
    scorer.notes.update(oddities.of_pipe_tables(text))
    if isinstance(gold, Record):
        is_the_reference = gold == pred
        samples = (v16_pages.record_samples if protocol.is_v16 else record_samples)(gold, elements, scorer)
        if protocol.multipage:
            samples += _multipage_samples(gold, elements, _figures(pred, text), task)
    else:
        gold_text = _markdown(gold, "reference", scorer.notes)
        is_the_reference, gold_elements = gold_text == text, cut(gold_text)
        samples = markdown_samples(gold_elements, elements, scorer, missing=pred is None)
        scorer.notes.update(oddities.of_pipe_tables(gold_text))
        if protocol.multipage:
            samples.append(multipage.heading_sample(*map(multipage.markdown_headings, (gold_elements, elements))))
    return _Scored(samples, {*scorer.notes, *oddities.of_values(samples, is_the_reference=is_the_reference)})


def _multipage_samples(gold: Record, pred: list[Element], figures: str, task: Task) -> Iterator[Sample]:
    yield multipage.heading_sample(multipage.record_headings(gold), multipage.markdown_headings(pred))
    yield from multipage.truncated_samples(gold, pred, task.protocol)
    yield from multipage.figure_samples(gold, figures)
    if task.extras & {"text_relation", "table_relation"}:
        yield from relation_samples(gold, pred)


def _markdown(source: Source, side: str, notes: set[Note]) -> str:
    """The benchmarks score a parser's own Markdown, so that comes before any richer file beside it."""
    if isinstance(source, Record):
        return as_markdown(omnidocbench.document(source))
    if own := _own_markdown(source):
        return "\n\n".join(file.text for file in own)
    document = source.document()
    notes |= _notices(side, document)
    return as_markdown(document)


def _own_markdown(entry: Entry) -> list[File]:
    files = [file for file in map(File, entry.paths) if markdown.recognises(file) and reader_for(file) is markdown]
    if entry.paged:
        return files if len(files) == len(entry.paths) else []
    return files[:1]


def _figures(pred: Source | None, text: str) -> str:
    """Where a parser's Markdown does not give its figures' boxes, the richer file beside it may."""
    if not isinstance(pred, Entry) or pred.paged or len(pred.paths) == 1 or multipage.names_boxes(text):
        return text
    return "\n".join(figure_image(block) for block in pred.document().blocks if block.kind is Kind.FIGURE)


def _notices(side: str, document: Document | None) -> set[Note]:
    return {Note("", f"in the {side}, {notice.rstrip('.')}") for notice in (document.notices if document else ())}


def _empty_tables(samples: list[Sample]) -> set[Note]:
    tables = (pair.gold.lower() for sample in samples for pair in sample.pairs if pair.kind == "table")
    return {_EMPTY_TABLE for html in tables if "<table" in html and "<td" not in html and "<th" not in html}


def _recognition_samples(record: Record, recognition: Recognition, task: Task) -> Iterator[Sample]:
    scorer, strict = Scorer(task.protocol, task.extras), task.protocol.is_strict
    keys = v16_keys if task.protocol.is_v16 else published_keys
    for region in record.regions:
        if recognition.categories and region.category not in recognition.categories:
            continue
        key, content = _KEYS_AND_CONTENT.get(region.category, ("text", "text"))
        if recognition.gold_key:
            key, content = recognition.gold_key, recognition.content or ""
        gold, pred = raws = region.content(key), region.content(recognition.pred_key)
        if not gold or (strict and region.ignore):
            continue
        attributes = region.attribute or {}
        if content == "table" or "table" in task.metrics:
            gold, pred = map(latex_as_html if key == "latex" else str, raws)
            samples = table_samples(gold, pred, task.protocol.name, attributes)
        elif content == "formula" or "display_formula" in task.metrics:
            gold, pred = map(_unspaced if strict else keys.formula_key if content else str, raws)
            samples = scorer.formula((gold, pred), raws, attributes)
        else:
            gold, pred = map(_plain if strict else keys.text_key if content else str, raws)
            samples = scorer.text((gold, pred), raws, attributes)
        is_missing = (region.model_extra or {}).get(recognition.pred_key) is None
        yield from (replace(sample, failure=NO_PREDICTION) if is_missing else sample for sample in samples)


def _unspaced(latex: str) -> str:
    return "".join(latex.split()).strip("$").removeprefix("\\[").removesuffix("\\]")


def _plain(text: str) -> str:
    """A block of code is Markdown only in its fence, so nothing else is taken for markup."""
    return strict_text(" ".join(line for line in text.splitlines() if not line.lstrip().startswith("```")))
