"""structlift's own question fields."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast, get_args

from structlift import limits
from structlift.errors import InputError, suggest
from structlift.model import LabelledBy, Question
from structlift.readers.fields import is_absent, is_true, refuse_misspelt
from structlift.readers.markdown import plain_text
from structlift.readers.questions.columns import FIELDS, field_names
from structlift.readers.questions.records import Record
from structlift.readers.sheets import whole_number
from structlift.validation import wrong

FORMAT = 1

_LIST = re.compile(r"""\s*\[\s*(?:["'\[].*|[-\d.,\s]*)\]\s*""", re.DOTALL)
# NumPy prints a list without commas, and Python would read its strings as one.
_ITEM = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|\]|\d)(\s+(?=["'\[\d]))?""", re.DOTALL)
_PAGE_RANGE = re.compile(r"(\d{1,7})(?:\.0+)?(?:-(\d{1,7}))?")


def to_questions(path: Path, records: Iterable[Record]) -> list[Question]:
    questions, checked = [], set()
    for number, (place, typed) in enumerate(records, 1):
        try:
            names = field_names(typed)
        except ValueError as error:
            raise InputError(path, str(error), place) from None
        if names not in checked:
            checked.add(names)
            other_spelling = "answer" if "answers" in names else "answers"
            known = [field for field in FIELDS if field != other_spelling]
            refuse_misspelt(path, names, known, required=("question",), place=place)
        fields = {name: value for name, value in zip(names, typed.values(), strict=True) if name}
        if not is_true(fields.get("rejected")):
            try:
                questions.append(_question(fields, number))
            except ValueError as error:
                raise InputError(path, str(error), place) from None
    return questions


def _question(fields: dict[str, Any], number: int) -> Question:
    # Any other `format`, such as "table", is a tag.
    if "format" in fields and (version := whole_number(str(fields["format"]))) is not None:
        if version != FORMAT:
            raise ValueError(f"this is format {version}, not {FORMAT}; upgrade structlift, or rename `format`")
        del fields["format"]
    answer = fields.get("answer")
    answers = [*(answer if isinstance(answer, list) else [answer]), *listed(fields.get("answers"))]
    doc, *other_docs = dict.fromkeys(filter(None, (_text(one, "doc") for one in listed(fields.get("doc"))))) or [""]
    return Question(
        _text(fields.get("id"), "id") or str(number),
        doc,
        _text(fields["question"], "question"),
        tuple(dict.fromkeys(filter(None, map(_answer, answers)))),
        _evidence(listed(fields.get("evidence"))),
        _pages(fields.get("pages")),
        {
            name: text
            for name, value in fields.items()
            if name not in FIELDS and not isinstance(value, list | dict) and (text := _text(value, name))
        },
        _labelled_by(_text(fields.get("labelled_by"), "labelled_by").lower()),
        tuple(other_docs),
    )


def listed(value: Any) -> list[Any]:
    """A list, one written inside a cell in JSON's or Python's notation, or a lone value."""
    if isinstance(value, list):
        return value
    if isinstance(value, str) and _LIST.fullmatch(value):
        for parse in (lambda text: json.loads(text, parse_float=str, parse_int=str), _python_list):
            try:
                with warnings.catch_warnings(action="ignore"):
                    if isinstance(parsed := parse(value.strip()), list):
                        return parsed
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return [] if value in (None, "") else [value]


def _python_list(text: str) -> Any:
    return ast.literal_eval(_ITEM.sub(lambda item: item[1] + "," * bool(item[2]), text))


def _text(value: Any, name: str) -> str:
    if isinstance(value, list | dict):
        raise ValueError(wrong([name], value, "text or a number"))
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value).strip()
    if text.isascii():
        return text
    return text.replace("\u00a0", " ").encode(errors="replace").decode()  # JSON can spell half a character.


def _answer(value: Any) -> str:
    """Among the alternatives, a list is one answer with several parts."""
    if isinstance(value, list):
        return ", ".join(_text(part, "a part of an answer") for part in value)
    return ("Yes" if value else "No") if isinstance(value, bool) else _text(value, "answer")


def _evidence(items: list[Any]) -> tuple[tuple[str, ...], ...]:
    alternatives = [listed(item) for item in items] if any(isinstance(item, list) for item in items) else [items]
    cleaned = (tuple(filter(None, (plain_text(_text(q, "a quotation")) for q in quotes))) for quotes in alternatives)
    return tuple(filter(None, cleaned))


def _pages(value: Any) -> tuple[int, ...]:
    text = " ".join(_text(item, "a page") for item in value) if isinstance(value, list) else _text(value, "pages")
    if is_absent(text):
        return ()
    pages: list[int] = []
    for item in re.findall(r"[^\s,;|\[\]'\"]+", re.sub(r" ?[-–] ?", "-", re.sub(r"(?i)\bpp?\.", "", text))):
        found = _PAGE_RANGE.fullmatch(item)
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= limits.PAGES - len(pages):
            raise ValueError(wrong(["pages"], text, "page numbers from 1, as in 3 or 3, 5-7"))
        pages += range(int(found[1]), int(found[2] or found[1]) + 1)
    return tuple(dict.fromkeys(pages))


def _labelled_by(text: str) -> LabelledBy | None:
    if text and text not in get_args(LabelledBy):
        raise ValueError(f"labelled_by is {text!r}. {suggest(text, get_args(LabelledBy))}")
    return cast(LabelledBy, text) or None
