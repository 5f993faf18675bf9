"""The scores of a collection, as one value."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any

from structlift.model import ROLES
from structlift.scoring.collection.tally import ALL, FAILURE, DocumentTallies, Tally, by_tag, mean, tags_of
from structlift.scoring.links import VERDICTS
from structlift.scoring.protocols import Protocol

FORMAT = 1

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
class Scores:
    """Higher is better; None was not measured.

    `breakdowns` goes by attribute, value and score. `links` counts each role's verdicts. `missing` says of each gold
    document without a usable prediction why; `unmatched` lists the predictions without a gold.
    `metric_files` holds, by name, the files that a benchmark's evaluator would write for a config.
    """

    scores: Mapping[str, float | None]
    summaries: Mapping[str, Summary]
    documents: Mapping[str, Mapping[str, float]]
    breakdowns: Mapping[str, Mapping[str, Mapping[str, float]]]
    links: Mapping[str, Mapping[str, int]]
    missing: Mapping[str, str]
    unmatched: tuple[str, ...]
    recipe: Mapping[str, Any]
    metric_files: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def as_json(self) -> dict[str, Any]:
        return {"format": FORMAT} | {name: value for name, value in asdict(self).items() if name != "metric_files"}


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
