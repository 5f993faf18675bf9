"""The lift from structure, on the documents that the ranking weights were not fitted on."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.common import DATA, print_table
from structlift.answering.grading import contains_answer
from structlift.retrieval.packing import render
from structlift.study.conditions import plan_conditions
from structlift.study.inputs import Case, select_cases
from structlift.study.preparation import prepare
from structlift.study.searching import search
from structlift.study.settings import load_study
from structlift.study.statistics import estimate_difference

CONFIGS = Path(__file__).parents[1] / "configs"


class Corpus(NamedTuple):
    structure: str
    paths: dict[str, Path] = {}
    by_company: bool = False


_TRIALS = DATA / "evidence-inference-300"
CORPORA = {
    "financebench": Corpus("rules", by_company=True),
    "evidence-inference": Corpus(
        "publisher", {"documents": _TRIALS / "xml_files", "questions": _TRIALS / "prompts_merged.csv"}
    ),
    "trial-tables": Corpus("publisher"),
    "qasper": Corpus("authors"),
    "ohr-bench": Corpus("rules", {"questions": DATA / "ohr-bench/qas.json"}),
}


def held_out(cases: Sequence[Case], by_company: bool) -> list[Case]:
    """In order of name, the second document or company and every third after it."""
    groups = [case.document.id.split("_")[0].upper() if by_company else case.document.id for case in cases]
    chosen = set(sorted(set(groups))[1::3])
    return [case for case, group in zip(cases, groups, strict=True) if group in chosen]


def measure(name: str, ranker: str, uses: Sequence[str]) -> Iterator[list[object]]:
    corpus, study = CORPORA[name], load_study(CONFIGS / f"{name}.yaml")
    source = study.structures[corpus.structure]
    source = source.model_copy(update={"path": source.path and corpus.paths.get("documents", source.path)})
    names = [*(["plain"] if ranker == "bm25" else []), *(f"{use}:{corpus.structure}" for use in uses)]
    changes = {"structures": {corpus.structure: source}, "reference": None, "contents": {}, "conditions": names}
    changes |= {"ranker": ranker, "answerer": None, "ablation": None, "skip_unusable_questions": True}
    study = study.model_copy(update=changes | corpus.paths)
    conditions = plan_conditions(study, {corpus.structure: ("outline", "links")})
    values, documents = [], []
    for case in held_out(select_cases(study, None, lambda line: None), corpus.by_company):
        searched = search(study, conditions, prepare(study, conditions, case)[0])
        for rows in searched.rows:
            if name == "trial-tables":
                contexts = (render(searched.texts[row.text], row.context) for row in rows)
                values.append([contains_answer(c, rows[0].answers, question=rows[0].question) for c in contexts])
            else:
                values.append([row.evidence_recall for row in rows])
            documents.append(case.document.id)
    columns = np.array(values, float).T
    for condition, column in zip(conditions, columns, strict=True):
        lift = estimate_difference(column, columns[0], np.unique(documents, return_inverse=True)[1])
        assert lift and lift.interval
        shown = "{:+.1f} [{:+.1f}, {:+.1f}]".format(*100 * np.array([lift.value, *lift.interval]))
        mean = f"{100 * np.nanmean(column):.1f}"
        yield [f"{lift.documents} / {lift.questions}", condition.name, mean, shown if condition.baseline else ""]


def main(names: Sequence[str] = (), ranker: str = "bm25") -> None:
    uses = ["toc", "relations", "toc+relations"] if ranker == "bm25" else ["toc+relations"]
    for name in names or CORPORA:
        header = ["Documents / questions", "Condition", "Percent", "Lift (95%)"]
        print_table(f"{name}, {ranker}", header, list(measure(name, ranker, uses)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CORPUS")
    parser.add_argument("--ranker", default="bm25")
    main(**vars(parser.parse_args()))
