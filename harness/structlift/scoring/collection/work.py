"""One document's work: read both sides, take the protocol's samples, and tally them."""

from collections.abc import Iterator
from dataclasses import replace

from structlift.errors import InputError, LimitError
from structlift.readers import markdown, omnidocbench
from structlift.readers.files import File
from structlift.readers.formats import reader_for
from structlift.readers.omnidocbench import Record
from structlift.scoring.collection.jobs import Job, Source, loaded
from structlift.scoring.collection.tally import DocumentTallies, tallied
from structlift.scoring.collection.task import Recognition, Task
from structlift.scoring.published import multipage
from structlift.scoring.published.elements import as_markdown, markdown_elements
from structlift.scoring.published.keys import formula_key, text_key
from structlift.scoring.published.pages import Scorer, latex_as_html, markdown_samples, record_samples
from structlift.scoring.published.relations import relation_samples
from structlift.scoring.samples import Sample, table_samples
from structlift.scoring.strict import content_samples, structure_samples
from structlift.text.typography import strict_text

NO_PREDICTION = "no prediction"

_KEYS_AND_CONTENT = {"table": ("html", "table"), "equation_isolated": ("latex", "formula")}


def score_document(job: Job) -> DocumentTallies:
    """A prediction that is absent, unreadable or past a limit scores zero wherever the gold has something."""
    task = job.task
    if task.recognition and isinstance(job.gold, Record):
        samples = list(_recognition_samples(job.gold, task.recognition, task))
        is_missing = any(sample.failure == NO_PREDICTION for sample in samples)
        return tallied(job.id, job.attributes, samples, task.groups, NO_PREDICTION * is_missing)
    problem = NO_PREDICTION
    if job.pred is not None:
        try:
            samples, has_text = document_samples(job.gold, job.pred, task)
        except (InputError, LimitError) as error:
            problem = str(error)
        else:
            return tallied(job.id, job.attributes, samples, task.groups, has_text=has_text)
    # If the trouble lies in the gold, it is raised again here.
    try:
        samples, _ = document_samples(job.gold, None, task)
    except LimitError as error:
        raise InputError(task.gold, str(error), job.id) from None
    zeros = [replace(sample, value=0.0, failure=NO_PREDICTION) for sample in samples]
    return tallied(job.id, job.attributes, zeros, task.groups, problem)


def document_samples(gold: Source, pred: Source | None, task: Task) -> tuple[list[Sample], bool]:
    """The samples, and whether the prediction has a text rather than a structure alone."""
    if task.protocol.is_strict:
        (gold_text, wanted), (pred_text, given) = loaded(gold), loaded(pred)
        excused = [r.content() for r in gold.regions if not r.is_body] if isinstance(gold, Record) else []
        content = content_samples(gold_text, pred_text, excused) if gold_text and pred_text else ()
        return [*content, *structure_samples(wanted, given, gold_text)], pred_text is not None
    scorer, text = Scorer(task.protocol, task.extras), _markdown(pred) if pred else ""
    elements = markdown_elements(text)
    if isinstance(gold, Record):
        samples = record_samples(gold, elements, scorer)
    else:
        gold_elements = markdown_elements(_markdown(gold))
        samples = markdown_samples(gold_elements, elements, scorer, missing=pred is None)
    if task.protocol.multipage:
        outline = (
            multipage.record_headings(gold) if isinstance(gold, Record) else multipage.markdown_headings(gold_elements)
        )
        samples.append(multipage.heading_sample(outline, multipage.markdown_headings(elements)))
    if task.protocol.multipage and isinstance(gold, Record):
        samples += [*multipage.truncated_samples(gold, elements, task.protocol), *multipage.figure_samples(gold, text)]
        samples += relation_samples(gold, elements) if task.extras & {"text_relation", "table_relation"} else ()
    return samples, True


def _markdown(source: Source) -> str:
    if isinstance(source, Record):
        return as_markdown(omnidocbench.document(source))
    files = [File(path) for path in (source.paths if source.paged else source.paths[:1])]
    if all(markdown.recognises(file) and reader_for(file) is markdown for file in files):
        return "\n\n".join(file.text for file in files)
    return as_markdown(source.document())


def _recognition_samples(record: Record, recognition: Recognition, task: Task) -> Iterator[Sample]:
    scorer, strict = Scorer(task.protocol, task.extras), task.protocol.is_strict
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
            gold, pred = map(_unspaced if strict else formula_key if content else str, raws)
            samples = scorer.formula((gold, pred), raws, attributes)
        else:
            gold, pred = map(_plain if strict else text_key if content else str, raws)
            samples = scorer.text((gold, pred), raws, attributes)
        is_missing = (region.model_extra or {}).get(recognition.pred_key) is None
        yield from (replace(sample, failure=NO_PREDICTION) if is_missing else sample for sample in samples)


def _unspaced(latex: str) -> str:
    return "".join(latex.split()).strip("$").removeprefix("\\[").removesuffix("\\]")


def _plain(text: str) -> str:
    """A block of code is Markdown only in its fence, so nothing else is taken for markup."""
    return strict_text(" ".join(line for line in text.splitlines() if not line.lstrip().startswith("```")))
