"""Question files."""

from pathlib import Path

import orjson

from structlift.model import Question
from structlift.readers.files import File
from structlift.readers.markdown import plain_text


def read_questions(path: Path) -> list[Question]:
    file = File(path)
    if file.suffix == ".json":
        return [
            Question(
                row["ID"],
                row["doc_name"],
                row["questions"],
                (str(row["answers"]),),
                (tuple(map(plain_text, _listed(row["evidence_context"]))),),
                tuple(int(page) + 1 for page in _listed(row["evidence_page_no"])),
                {key: row[key] for key in ("doc_type", "answer_form", "evidence_source")},
            )
            for row in file.json
        ]
    rows = [orjson.loads(line) for line in file.text.split("\n") if line.strip()]
    return [
        Question(
            row["id"],
            row["doc"],
            row["question"],
            tuple(_listed(row.get("answers") or row["answer"])),
            (tuple(map(plain_text, _listed(row["evidence"]))),) if row.get("evidence") else (),
            tuple(map(int, _listed(row.get("pages", [])))),
        )
        for row in rows
    ]


def _listed(value: str | list[str]) -> list[str]:
    return value if isinstance(value, list) else [value]
