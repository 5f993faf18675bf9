"""Small studies written to disk, with facts that only the right passage holds."""

import json
import random
import re

import yaml

_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]


def filler(seed, words=60):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(_SYLLABLES, k=3)) for _ in range(words)) + "."


def fact(doc, number):
    return f"The gauge{doc}x{number} reading is {1000 + 37 * number + doc}."


def document(doc, sections=4):
    parts = [filler(f"{doc} preface")]
    for number in range(sections):
        parts += [f"<!-- page {number + 1} -->", f"{'#' * (1 + number % 2)} Area {_SYLLABLES[number % 70]}{number}"]
        parts += [filler(f"{doc} {number} a"), fact(doc, number), filler(f"{doc} {number} b")]
    return "\n\n".join(parts)


def question(doc, number):
    return {
        "id": f"q{doc}-{number}",
        "doc": f"d{doc}",
        "question": f"What is the gauge{doc}x{number} reading?",
        "answer": str(1000 + 37 * number + doc),
        "evidence": [fact(doc, number)],
        "parity": "odd" if number % 2 else "even",
    }


def write_study(folder, files, questions, **settings):
    """`files` maps paths under the folder to their text."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in questions), encoding="utf-8")
    study = {"documents": "docs", "questions": "questions.jsonl", "budget": 128, "passage_size": 48, "answerer": "none"}
    (folder / "study.yaml").write_text(yaml.safe_dump(study | settings, sort_keys=False), encoding="utf-8")
    return folder / "study.yaml"


def gauge_study(folder, documents=3, sections=4, **settings):
    files = {f"docs/d{doc}.md": document(doc, sections) for doc in range(documents)}
    questions = [question(doc, number) for doc in range(documents) for number in range(sections)]
    return write_study(folder, files, questions, **{"structures": {"marks": "docs"}, **settings})


def reader(prompt):
    """A model that answers right exactly when the fact is in its prompt."""
    asked = re.findall(r"What is the (\w+) reading", prompt)
    found = asked and re.search(rf"The {asked[-1]} reading is (\d+)", prompt)
    return found[1] if found else "unanswerable"


def at(server, **settings):
    return {"endpoint": server.url, "model": server.model, **settings}


def rows_of(folder):
    return [json.loads(line) for line in (folder / "rows.jsonl").read_bytes().splitlines()]
