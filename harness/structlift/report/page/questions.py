"""The questions for the page's list, read in one pass, with only the stretches of text that their contexts show."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import orjson

from structlift.errors import InputError
from structlift.report.roles import contenders
from structlift.study.folder import StoredRun
from structlift.study.rows import is_incomplete
from structlift.study.summary import Measure, Summary

MOST_LISTED = 25_000
MOST_LIST_BYTES = 10_000_000
MOST_DETAIL_BYTES = 30_000_000

_Row = Mapping[str, Any]
_LISTED = ("id", "doc", "question", "answers", "tags", "need")
_DETAILS = (
    "text",
    "evidence",
    "context",
    "context_tokens",
    "evidence_recall",
    "reply",
    "decided_by",
    "status",
    "detail",
)


@dataclass(frozen=True)
class Questions:
    """JSON for the page's script. `index` is read at once, and `details` when a question is first opened."""

    index: bytes
    details: bytes
    listed: int
    detailed: int


def embed_questions(run: StoredRun, summary: Summary) -> Questions:
    """Past a limit, the questions that are kept are spread over the whole run."""
    index: list[bytes] = []
    details: list[bytes] = []
    excerpts, wanted = _Excerpts(run), min(summary.questions, MOST_LISTED)
    listing, detailing = _Allowance(MOST_LIST_BYTES, wanted), _Allowance(MOST_DETAIL_BYTES, wanted)
    contends = [name in contenders(summary) for name in summary.conditions]
    for number, rows in enumerate(zip(*[run.rows()] * len(run.conditions), strict=True)):
        if number * wanted % summary.questions >= wanted:
            continue
        listing.grow()
        detailing.grow()
        if listing.left <= 0:
            continue
        distinct, places = _distinct(rows, summary.headline)
        results = [_result(row, summary.headline) for row in distinct]
        # The last of the room is kept for the questions that a reader will want to open.
        is_wanted = any(results[place][0] == "wrong" for place in compress(places, contends))
        detailed = detailing.left > (0 if is_wanted else MOST_DETAIL_BYTES / 8)
        index.append(_json([*(rows[0][field] for field in _LISTED), results, places, detailed]))
        listing.left -= _weight(index[-1])
        if detailed:
            detailing.left -= excerpts.add(distinct)
            details.append(_json([excerpts.place, [[row[field] for field in _DETAILS] for row in distinct]]))
            detailing.left -= _weight(details[-1])
        else:
            details.append(b"null")
    whole = _array([_array(details), excerpts.finish()])
    return Questions(_array(index), whole, len(index), len(details) - details.count(b"null"))


class _Allowance:
    """Half is there from the start, so that a small study is whole; the rest comes a share with each question."""

    def __init__(self, most: int, questions: int) -> None:
        self.left, self._share = most / 2, most / 2 / questions

    def grow(self) -> None:
        self.left += self._share


def _distinct(rows: Sequence[_Row], measure: Measure) -> tuple[list[_Row], list[int]]:
    """Conditions often agree to the letter. Gives each different row once, and every condition's place among them."""
    keys = [orjson.dumps([row.get(field) for field in (*_DETAILS, "blame", measure)]) for row in rows]
    distinct = dict(zip(keys, rows, strict=True))
    places = {key: place for place, key in enumerate(distinct)}
    return list(distinct.values()), [places[key] for key in keys]


def _result(row: _Row, measure: Measure) -> tuple[str, int | None, str | None]:
    """The outcome, the measure in percent, and the blame."""
    if (value := row.get(measure)) is None:
        return "failed" if is_incomplete(row["status"]) else "unscored", None, None
    # Evidence can be partly retrieved, and blame says whether that was enough.
    is_miss = not value or (measure == "evidence_recall" and row["blame"])
    return "wrong" if is_miss else "right", round(100 * value), row["blame"]


class _Excerpts:
    """Follows the rows through the run's texts, holding one document's at a time."""

    def __init__(self, run: StoredRun) -> None:
        self._run, self._documents = run, run.texts()
        self._doc: str | None = None
        self._texts: dict[str, str] = {}
        self._shown: dict[str, bytearray] = {}
        self._done: list[bytes] = []

    @property
    def place(self) -> int:
        """Where the current document's excerpts will stand in the finished list."""
        return len(self._done)

    def add(self, rows: Sequence[_Row]) -> float:
        """Keep what one question's rows show, and count about how many bytes that adds."""
        if not self._texts or self._doc not in (None, rows[0]["doc"]):
            self._move_to(rows[0]["doc"])
        added = 0.0
        for row in rows:
            if row["text"] not in self._shown:
                self._shown[row["text"]] = bytearray(len(self._texts[row["text"]]))
            shown = self._shown[row["text"]]
            for span in (*row["evidence"], *row["context"]):
                if not isinstance(span, str) and shown.find(0, *span) >= 0:
                    start, end = span
                    new_share = shown.count(0, start, end) / (end - start)
                    added += new_share * _weight(self._texts[row["text"]][start:end].encode())
                    shown[start:end] = b"\1" * (end - start)
        return added

    def finish(self) -> bytes:
        self._flush()
        return _array(self._done)

    def _move_to(self, doc: str) -> None:
        self._flush()
        for owner, texts in self._documents:
            if owner in (None, doc):
                self._doc, self._texts = owner, texts
                return
        raise InputError(self._run.folder / "texts.jsonl", f"the text of {doc!r} is missing")

    def _flush(self) -> None:
        if self._shown:
            kept = {name: list(_stretches(self._texts[name], shown)) for name, shown in self._shown.items()}
            self._done.append(_json(kept))
            self._shown = {}


def _stretches(text: str, shown: bytearray) -> Iterator[tuple[int, str]]:
    end = 0
    while (start := shown.find(1, end)) >= 0:
        end = found if (found := shown.find(0, start)) >= 0 else len(shown)
        yield start, text[start:end]


def _json(value: object) -> bytes:
    # orjson's result keeps its whole working buffer, which is far larger than a short value; a copy does not.
    return bytes(memoryview(orjson.dumps(value)))


def _weight(content: bytes) -> int:
    """Its size in the page, where each `<` is escaped."""
    return len(content) + 5 * content.count(b"<")


def _array(items: Iterable[bytes]) -> bytes:
    return b"[%b]" % b",".join(items)
