"""The scores of a collection, as one value."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from statistics import fmean
from typing import Any

from structlift.model import ROLES
from structlift.scoring.collection.tally import ALL, FAILURE, DocumentTallies, Tag, Tally, by_tag, mean, tags_of
from structlift.scoring.links import VERDICTS
from structlift.scoring.protocols import Protocol
from structlift.scoring.samples import Note, Pair

FORMAT = 1
MAIN_SCORES = ("text", "table", "formula", "reading_order", "outline", *ROLES, "code", "catalog")

_ALWAYS_LISTED = ("text", "table", "formula", "reading_order", "outline", *ROLES)
_ONLY_IN_BREAKDOWNS = "figure_by_label"


@dataclass(frozen=True)
class Summary:
    """One score under each way of averaging. The `failed` samples are in the means; `causes` counts them."""

    by_document: float
    pooled: float
    by_sample: float
    documents: int
    scored: int
    failed: int
    causes: Mapping[str, int]


@dataclass(frozen=True)
class Remark:
    """What a reader of `score`, or of all scores, should know. It holds for `documents`, or for the whole result."""

    score: str
    text: str
    documents: tuple[str, ...] = ()


@dataclass(frozen=True)
class Comparisons:
    """The worst pairs of a document, of the `count` that were compared."""

    worst: Sequence[Pair]
    count: int


@dataclass(frozen=True)
class Scores:
    """Higher is better; None was not measured.

    `breakdowns` goes by attribute, value and score, and `breakdown_documents` counts each value's documents.
    `links` counts each role's verdicts. `missing` says of each gold
    document without a usable prediction why; `unmatched` lists the predictions without a gold.
    `metric_files` holds, by name, the files that a benchmark's evaluator would write for a config.
    `comparisons` is kept for the worst documents only.
    """

    scores: Mapping[str, float | None]
    summaries: Mapping[str, Summary]
    documents: Mapping[str, Mapping[str, float]]
    breakdowns: Mapping[str, Mapping[str, Mapping[str, float]]]
    links: Mapping[str, Mapping[str, int]]
    missing: Mapping[str, str]
    unmatched: tuple[str, ...]
    recipe: Mapping[str, Any]
    breakdown_documents: Mapping[str, Mapping[str, int]]
    notes: tuple[Remark, ...]
    metric_files: Mapping[str, Any] = field(default_factory=dict, repr=False)
    comparisons: Mapping[str, Comparisons] = field(default_factory=dict, repr=False)

    def as_json(self) -> dict[str, Any]:
        stored = asdict(replace(self, metric_files={}, comparisons={}))
        del stored["metric_files"], stored["comparisons"]
        return {"format": FORMAT} | stored


def document_mean(scores: Mapping[str, float]) -> float | None:
    """What documents are ranked by: the mean of their main scores, or failing those of all that they have."""
    values = [scores[name] for name in MAIN_SCORES if name in scores] or list(scores.values())
    return fmean(values) if values else None


def summarise(
    documents: Sequence[DocumentTallies], protocol: Protocol, unmatched: Sequence[str], recipe: Mapping[str, Any]
) -> Scores:
    names = sorted({name for document in documents for name in document.tallies}, key=_listing_order)
    tagged = {name: by_tag(documents, name) for name in names}
    summaries = {name: _summary(tagged[name]) for name in names if name != _ONLY_IN_BREAKDOWNS}
    scores: dict[str, float | None] = dict.fromkeys(_ALWAYS_LISTED)
    scores |= {name: getattr(summary, protocol.mean_of(name)) for name, summary in summaries.items()}
    if protocol.is_strict:
        scores |= {f"{name}_page_weighted": summaries[name].pooled for name in names if name.startswith("outline")}
        roles = [summaries[role].by_document for role in ROLES if role in summaries]
        scores["links"] = fmean(roles) if roles else None
    else:
        parts = [part for name in protocol.overall if (part := scores.get(name)) is not None]
        scores["overall"] = fmean(parts) if len(parts) == len(protocol.overall) else None

    breakdowns: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    of_documents = {attribute for document in documents for attribute in document.attributes}
    for name in names:
        for (attribute, value), tallies in sorted(tagged[name].items()):
            if attribute not in ("", FAILURE, "verdict"):
                own = f"block_{attribute}" if attribute in of_documents else attribute
                breakdowns[own][value][name] = mean(tallies, "by_sample")
        for (attribute, value), tallies in sorted(_by_document_tag(documents, name).items()):
            breakdowns[attribute][value][name] = mean(tallies, "by_document")
    per_document: dict[str, dict[str, float]] = defaultdict(dict)
    for document in documents:
        per_document[document.id] |= {n: document.tallies[n][ALL].value for n in summaries if n in document.tallies}
    return Scores(
        scores,
        summaries,
        dict(per_document),
        {attribute: dict(values) for attribute, values in breakdowns.items()},
        {role: {v: _count(tagged[role]["verdict", v]) for v in VERDICTS} for role in ROLES if role in tagged},
        {document.id: document.problem for document in documents if document.problem},
        tuple(unmatched),
        recipe,
        _documents_by_value(documents, of_documents, breakdowns),
        _remarks(documents),
    )


def _documents_by_value(
    documents: Sequence[DocumentTallies], of_documents: set[str], breakdowns: Mapping[str, Mapping[str, object]]
) -> dict[str, dict[str, int]]:
    ids: dict[Tag, set[str]] = defaultdict(set)
    for document in documents:
        of_samples = {tag for tallies in document.tallies.values() for tag in tallies}
        tags = [(f"block_{key}" if key in of_documents else key, value) for key, value in of_samples]
        for tag in (*tags, *tags_of(document.attributes)) if tags else ():
            ids[tag].add(document.id)
    return {
        attribute: {value: len(ids[attribute, value]) for value in values} for attribute, values in breakdowns.items()
    }


def _remarks(documents: Sequence[DocumentTallies]) -> tuple[Remark, ...]:
    ids: dict[Note, dict[str, None]] = defaultdict(dict)
    for document in documents:
        for note in document.notes:
            ids[note][document.id] = None
    return tuple(
        Remark(*note, tuple(ids[note])) for note in sorted(ids, key=lambda note: (_listing_order(note.score), note))
    )


def _listing_order(name: str) -> tuple[int, str]:
    return next((place for place, first in enumerate(_ALWAYS_LISTED) if name.startswith(first)), 99), name


def _count(tallies: Sequence[Tally]) -> int:
    return sum(tally.samples for tally in tallies)


def _summary(tagged: Mapping[tuple[str, str], list[Tally]]) -> Summary:
    causes = {cause: _count(tallies) for (attribute, cause), tallies in tagged.items() if attribute == FAILURE}
    whole, failed = tagged[ALL], sum(causes.values())
    means = mean(whole, "by_document"), mean(whole, "pooled"), mean(whole, "by_sample")
    return Summary(*means, len(whole), _count(whole) - failed, failed, causes)


def _by_document_tag(documents: Sequence[DocumentTallies], name: str) -> dict[tuple[str, str], list[Tally]]:
    found = defaultdict(list)
    for document in documents:
        if name in document.tallies and name != _ONLY_IN_BREAKDOWNS:
            for tag in tags_of(document.attributes):
                found[tag].append(document.tallies[name][ALL])
    return found
