"""A seeded study of any size: reports with headings and captioned tables, their structures, and questions."""

import json
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import yaml

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
_WORDS = np.random.default_rng(0).permutation(["".join(parts) for parts in product(_SYLLABLES, repeat=3)])[:50_000]
_WORDS_PER_PAGE, _PARAGRAPHS_PER_PAGE, _PAGES_PER_CHAPTER, _PAGES_PER_TABLE = 400, 5, 10, 3


@dataclass(frozen=True)
class Size:
    """`pages` and `questions` are per document."""

    documents: int
    pages: int
    questions: int


def write_study(folder: Path, size: Size) -> Path:
    """Seven conditions: the reference's outline and links against those recovered by the rules."""
    for name in ("documents", "reference"):
        (folder / name).mkdir(parents=True)
    with (folder / "questions.jsonl").open("w") as questions:
        for number in range(size.documents):
            random, doc = np.random.default_rng(number), f"report-{number}"
            text, structure, paragraphs = _report(random, size.pages)
            (folder / "documents" / f"{doc}.md").write_text(text)
            (folder / "reference" / f"{doc}.yaml").write_text(yaml.dump(structure, Dumper=yaml.CSafeDumper))
            for asked in range(size.questions):
                words = paragraphs[random.integers(len(paragraphs))].split()[20:45]
                question = {"id": f"{doc}-{asked}", "doc": doc, "answer": words[-1], "evidence": " ".join(words)}
                print(json.dumps(question | {"question": f"What {' '.join(random.choice(words, 6))}?"}), file=questions)
    study = {
        "documents": "documents",
        "questions": "questions.jsonl",
        "structures": {"reference": "reference", "rules": {"recover": "rules"}},
        "reference": "reference",
    }
    (folder / "study.yaml").write_text(yaml.dump(study))
    return folder / "study.yaml"


def _report(random: np.random.Generator, pages: int) -> tuple[str, dict[str, object], list[str]]:
    def phrase(count: int) -> str:
        # Log-uniform ranks give Zipf's law, as in real text.
        return " ".join(_WORDS[(len(_WORDS) ** random.random(count)).astype(int) - 1].tolist()).capitalize()

    blocks, outline, links, paragraphs = [], [], [], []
    for page in range(1, pages + 1):
        blocks.append(f"<!-- page {page} -->")
        chapter, section = divmod(page - 1, _PAGES_PER_CHAPTER)
        level, title = (2, f"{chapter + 1}.{section} {phrase(3)}") if section else (1, f"{chapter + 1} {phrase(3)}")
        outline.append({"level": level, "title": title, "page": page})
        paragraphs += [f"{phrase(_WORDS_PER_PAGE // _PARAGRAPHS_PER_PAGE)}." for _ in range(_PARAGRAPHS_PER_PAGE)]
        blocks += [title, *paragraphs[-_PARAGRAPHS_PER_PAGE:]]
        if page % _PAGES_PER_TABLE == 0:
            caption, source, stub = f"Table {len(links) + 1}. {phrase(5)}", f"Source: {phrase(4)}.", phrase(2)
            rows = [f"| {phrase(2)} | {random.integers(9999)} | {random.integers(9999)} |" for _ in range(8)]
            blocks += [caption, "\n".join([f"| {stub} | 2023 | 2024 |", "|---|---|---|", *rows]), source]
            links.append({"object": "table", "page": page, "starts": stub, "caption": [caption], "source": [source]})
    return "\n\n".join(blocks), {"format": 1, "labelled_by": "model", "outline": outline, "links": links}, paragraphs
