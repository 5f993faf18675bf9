"""Run folders whose outcomes a test chooses, so that what a report should say is known beforehand."""

from structlift.model import Heading, Span, Structure
from structlift.study.ablation import plan_ablation
from structlift.study.conditions import plan_conditions
from structlift.study.folder import StoredRun, writing_run
from structlift.study.recipe import make_recipe
from structlift.study.rows import Row
from structlift.study.settings import Study
from structlift.study.summary import summarise
from structlift.study.survey import Findings, StructureStats

TEXT = "Opening words. The evidence is here. Closing words."
OUTLINE = [(1, "Results"), (2, "Revenue"), (1, "Outlook")]


def at_rates(rates, otherwise=0.4):
    """Answers about this share of each document's ten questions right, by condition."""

    def outcome(row, document, question):
        rate = rates.get(row.condition, otherwise)
        wobble = (document + len(row.condition)) % 2 if row.condition in rates else 0
        row.correct = question % 10 < round(10 * rate) + wobble

    return outcome


def plant_run(
    folder, outcome=None, *, documents=12, questions=10, text=TEXT, outlines=None, labellers=None, parsed=(), **study
):
    """`outcome(row, document, question)` edits each row. `labellers(document)` says who labelled its reference.

    The structures in `parsed` are parsers' output, and so have a `parser:NAME` condition too.
    """
    outlines = outlines or {"gold": OUTLINE, "good": OUTLINE, "poor": OUTLINE[:1]}
    settings = {"documents": "d", "questions": "q", "structures": dict.fromkeys(outlines, "s"), "reference": "gold"}
    study = Study.model_validate(settings | study)
    parts = {name: ["outline", *["parsed"] * (name in parsed)] for name in study.structures}
    conditions = (plan_ablation if study.ablation else plan_conditions)(study, parts)
    with writing_run(folder, make_recipe(study, [], None), True) as writer:
        for document in range(documents):
            doc, labeller = f"doc-{document}", labellers(document) if labellers else "model"
            held = {name: _holding(outlines[name], labeller if name == "gold" else "parser") for name in parts}
            scores = {name: {"outline": 0.5} for name in parts if study.reference not in (None, name)}
            writer.add_findings(Findings(doc, 1, held, scores, {"": len(text)}, {"": []}))
            writer.add_texts(doc, {"": text})
            for question in range(questions):
                for condition in conditions:
                    row = _row(doc, question, condition.name)
                    (outcome or at_rates({}))(row, document, question)
                    row.blame = row.blame or ("reading" if row.correct is False else None)
                    writer.add_row(row, text)
        writer.finish("planted", conditions, True)
    return StoredRun(folder)


def planted_summary(folder, outcome=None, **options):
    return summarise(plant_run(folder, outcome, **options))


def _holding(outline, labeller):
    headings = tuple(Heading(*heading) for heading in outline)
    return StructureStats.of(Structure(headings, labelled_by=labeller) if labeller else None, ())


def _row(doc, number, condition):
    return Row(
        id=f"{doc}-q{number}",
        doc=doc,
        condition=condition,
        question=f"What is item {number} of {doc}?",
        answers=["42"],
        tags={"kind": "table" if number % 2 else "text"},
        labelled_by="model",
        text="",
        evidence=[Span(15, 36)],
        evidence_found=1.0,
        context=["> Results", Span(0, len(TEXT))],
        context_tokens=500,
        evidence_recall=1.0,
        status="ok",
        reply="42",
        decided_by="rules",
    )
