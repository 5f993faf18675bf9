"""The grader against people's verdicts, against replies that cheat, and against the clock."""

import json
import random
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from benchmarks.common import DATA, print_table
from structlift.answering.grading import assess, contains_answer
from structlift.readers import read, read_questions

HELD_OUT_COMPANIES = {"American Express", "Best Buy", "Verizon"}


class Marked(NamedTuple):
    """`group` is the company or the question, by which replies were set aside."""

    group: str
    system: str
    question: str
    references: list[str]
    reply: str
    right: bool

    @property
    def is_held_out(self) -> bool:
        is_question = self.group == self.question
        return zlib.crc32(self.group.encode()) % 3 == 0 if is_question else self.group in HELD_OUT_COMPANIES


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


def agreement(rows: list[Marked]) -> dict[str, float]:
    started = time.process_time()
    graded = [(assess(row.reply, row.references, question=row.question), row) for row in rows]
    seconds = time.process_time() - started
    systems = defaultdict(list)
    for verdict, row in graded:
        systems[row.system].append((verdict.right, row.right))
    return {
        "Agreement %": 100 * fmean(verdict.right == row.right for verdict, row in graded),
        "Wrong replies accepted %": 100 * fmean(verdict.right for verdict, row in graded if not row.right),
        "Right replies rejected %": 100 * fmean(not verdict.right for verdict, row in graded if row.right),
        "Sure %": 100 * fmean(verdict.sure for verdict, _ in graded),
        "Agreement when sure %": 100 * fmean(verdict.right == row.right for verdict, row in graded if verdict.sure),
        "Kendall's tau": kendall_tau(
            [(fmean(a for a, _ in one), fmean(b for _, b in one)) for one in systems.values()]
        ),
        "CPU ms a reply": 1e3 * seconds / len(rows),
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


def main() -> None:
    sets = {"FinanceBench": list(financebench()), "EVOUNA NQ": list(evouna("NQ")), "EVOUNA TQ": list(evouna("TQ"))}
    for title, is_held_out in (("set aside", True), ("used to write the rules", False)):
        parts = {name: [row for row in rows if row.is_held_out == is_held_out] for name, rows in sets.items()}
        scores = {name: {"Replies": len(rows)} | agreement(rows) for name, rows in parts.items()}
        header = ["Set", *scores["FinanceBench"]]
        print_table(f"Against people: replies {title}", header, ([name, *row.values()] for name, row in scores.items()))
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
