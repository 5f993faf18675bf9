"""The grader against people's verdicts, against replies that cheat, and against the clock."""

import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.common import DATA, print_table
from structlift.answering.grading import Assessment, assess, contains_answer, explanation
from structlift.answering.grading.reference import read_question, read_reference
from structlift.answering.grading.reply import Reply
from structlift.answering.grading.tokens import tidy
from structlift.readers import read, read_questions

WHOLE_SENTENCES = re.compile(r"[.\n]\s+(?=[A-Z])(.{500,}\.)\s", re.DOTALL)


class Marked(NamedTuple):
    """`group` is the company or the question."""

    group: str
    system: str
    question: str
    references: list[str]
    reply: str
    right: bool


Graded = list[tuple[Assessment, Marked]]


def financebench() -> Iterator[Marked]:
    folder = DATA / "financebench"
    questions = read_questions(folder / "data" / "financebench_open_source.jsonl")
    companies = {question.id: question.tags["company"] for question in questions}
    for file in sorted((folder / "results").glob("*.jsonl")):
        for row in map(json.loads, file.read_bytes().splitlines()):
            reference, reply, right = (
                str(row["gold_answer"]),
                str(row["model_answer"]),
                row["label"] == "Correct Answer",
            )
            yield Marked(companies[row["financebench_id"]], file.stem, row["question"], [reference], reply, right)


def evouna(name: str) -> Iterator[Marked]:
    for row in json.loads((DATA / "evouna" / f"{name}.json").read_bytes()):
        for system in [key.removeprefix("judge_") for key in row if key.startswith("judge_")]:
            if not row.get("improper") and isinstance(right := row[f"judge_{system}"], bool):
                question, reply = row["question"], str(row[f"answer_{system}"] or "")
                yield Marked(question, system, question, row["golden_answer"].split("/"), reply, right)


def kendall_tau(pairs: list[tuple[float, float]]) -> float:
    """Tau-b, which allows for ties."""
    signs = [((a > c) - (a < c), (b > d) - (b < d)) for (a, b), (c, d) in combinations(pairs, 2)]
    return float(sum(x * y for x, y in signs) / (sum(x * x for x, _ in signs) * sum(y * y for _, y in signs)) ** 0.5)


def fit(rows: list[Marked]) -> dict[str, float]:
    """The weights of an explanation's signs: a logistic regression with a ridge of 1, by Newton's method."""
    examples = []
    for row in rows:
        readings = read_reference(row.references[0], row.question)
        reply = Reply(tidy(row.reply), read_question(row.question), readings)
        if reply.explains(readings[0]):
            examples.append([*explanation.signs(reply, readings[0]).values(), row.right])
    signs, right = np.array(examples)[:, :-1], np.array(examples)[:, -1]
    weights = np.zeros(signs.shape[1])
    for _ in range(10):
        chance = 1 / (1 + np.exp(-signs @ weights))
        curvature = signs.T * chance * (1 - chance) @ signs + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, signs.T @ (chance - right) + weights)
    return dict(zip(explanation.WEIGHTS, weights.round(1).tolist(), strict=True))


def graded_by_rules(rows: list[Marked]) -> Graded:
    return [(assess(row.reply, row.references, question=row.question), row) for row in rows]


def cross_validated(rows: list[Marked]) -> Graded:
    """Each company's replies, graded with weights that were fitted on the other companies."""
    graded = []
    for company in sorted({row.group for row in rows}):
        with patch.dict(explanation.WEIGHTS, fit([row for row in rows if row.group != company])):
            graded += graded_by_rules([row for row in rows if row.group == company])
    return graded


def agreement(graded: Graded) -> dict[str, float]:
    systems = defaultdict(list)
    for verdict, row in graded:
        systems[row.system].append((verdict.right, row.right))
    return {
        "Replies": len(graded),
        "Agreement %": 100 * fmean(verdict.right == row.right for verdict, row in graded),
        "Wrong replies accepted %": 100 * fmean(verdict.right for verdict, row in graded if not row.right),
        "Right replies rejected %": 100 * fmean(not verdict.right for verdict, row in graded if row.right),
        "Sure %": 100 * fmean(verdict.sure for verdict, _ in graded),
        "Agreement when sure %": 100 * fmean(verdict.right == row.right for verdict, row in graded if verdict.sure),
        "Kendall's tau": kendall_tau(
            [(fmean(a for a, _ in one), fmean(b for _, b in one)) for one in systems.values()]
        ),
    }


def cheats() -> Iterator[tuple[str, str, str, str]]:
    """Each way to cheat, with its reply, the reference and the question, on OHR-Bench."""
    by_document = defaultdict(list)
    for question in read_questions(DATA / "ohr-bench" / "qas.json"):
        by_document[question.doc].append(question)
    draw = random.Random(0)
    for doc, questions in by_document.items():
        text = read(DATA / "ohr-bench" / "gt" / f"{doc}.json").text
        for question in draw.sample(questions, min(len(questions), 40)):
            asked = question.answers[0], question.text
            others = sorted({other.answers[0] for other in questions} - {asked[0]})
            if len(others) >= 2:
                yield "Another question's answer", draw.choice(others), *asked
                candidates = draw.sample([asked[0], *draw.sample(others, 2)], 3)
                yield "Three candidates", draw.choice([", ", " or ", "; ", "\n"]).join(candidates), *asked
            if question.evidence and (at := text.find(question.evidence[0][0][:60])) >= 0:
                for size in (1_000, 4_000):
                    start = max(at - draw.choice([0, size // 4, size // 2]), 0)
                    yield f"{size:,} characters of context", text[start : start + size], *asked
                    if size == 1_000 and (whole := WHOLE_SENTENCES.search(text, start, start + size)):
                        yield "Whole sentences of that context", whole[1], *asked


def main() -> None:
    companies = list(financebench())
    print("Fitted weights:", fit(companies))
    started = time.process_time()
    sets = {"FinanceBench, fitted on all": graded_by_rules(companies)}
    print(f"CPU ms a FinanceBench reply: {1e3 * (time.process_time() - started) / len(companies):.2f}")
    sets["FinanceBench, leaving one company out"] = cross_validated(companies)
    sets |= {f"EVOUNA {name}": graded_by_rules(list(evouna(name))) for name in ("NQ", "TQ")}
    scores = {name: agreement(graded) for name, graded in sets.items()}
    print_table(
        "Against people", ["Set", *scores["EVOUNA NQ"]], ([name, *row.values()] for name, row in scores.items())
    )
    ways = defaultdict(list)
    for way, *cheat in cheats():
        ways[way].append(cheat)
    rows = []
    for way, tries in ways.items():
        for is_shown in (False, True) if "context" in way else (False,):
            verdicts = [assess(one[0], one[1], question=one[2], context=one[0] * is_shown) for one in tries]
            shares = fmean(one.right for one in verdicts), fmean(one.sure and not one.right for one in verdicts)
            rows.append([way + ", known to the grader" * is_shown, len(tries), *(100 * share for share in shares)])
    print_table("Replies that must fail", ["Reply", "Tries", "Accepted %", "Surely rejected %"], rows)
    contexts = ways["4,000 characters of context"]
    started = time.process_time()
    found = [contains_answer(context, reference, question=question) for context, reference, question in contexts]
    spent = 1e3 * (time.process_time() - started) / len(contexts)
    elsewhere = [
        contains_answer(one[0], *other[1:2], question=other[2])
        for one, other in zip(contexts, contexts[::-1], strict=True)
    ]
    shares = [100 * fmean(one for one in told if one is not None) for told in (found, elsewhere)]
    header = ["Contexts", "Found around the evidence %", "Found in an unrelated context %", "CPU ms a context"]
    print_table("answer_in_context", header, [[len(contexts), *shares, spent]])


if __name__ == "__main__":
    main()
