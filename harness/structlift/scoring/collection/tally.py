"""Samples reduced to a few sums, so that memory follows the number of documents and not their length."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from structlift.scoring.protocols import Mean
from structlift.scoring.samples import Attributes, Note, Pair, Sample

# An attribute and its value.
Tag = tuple[str, str]
ALL: Tag = ("", "")
FAILURE, GROUP = "failure", "group"

_MOST_PAIRS = 300
_LONGEST_SHOWN = 20_000


class Tally(NamedTuple):
    samples: int
    total: float
    weighted: float
    weight: float

    @property
    def value(self) -> float:
        return self.weighted / self.weight


@dataclass(frozen=True)
class DocumentTallies:
    """`problem` says why there was no usable prediction. `worst` holds the worst of the `compared` pairs."""

    id: str
    attributes: Attributes
    tallies: Mapping[str, Mapping[Tag, Tally]]
    problem: str = ""
    has_text: bool = True
    notes: frozenset[Note] = frozenset()
    worst: Sequence[Pair] = ()
    compared: int = 0


def tallied(
    id: str,
    attributes: Attributes,
    samples: Sequence[Sample],
    groups: Sequence[Attributes],
    problem: str = "",
    *,
    has_text: bool = True,
    notes: Iterable[Note] = (),
) -> DocumentTallies:
    sorted_out: dict[str, dict[Tag, list[Sample]]] = defaultdict(lambda: defaultdict(list))
    for sample in samples:
        tags = [ALL, *tags_of(sample.attributes), *([(FAILURE, sample.failure)] if sample.failure else [])]
        tags += [
            (GROUP, str(group)) for group in groups if all(sample.attributes.get(k) == v for k, v in group.items())
        ]
        for tag in dict.fromkeys(tags):
            sorted_out[sample.score][tag].append(sample)
    tallies = {score: {tag: _tally(found) for tag, found in by_tag.items()} for score, by_tag in sorted_out.items()}
    pairs = [pair for sample in samples for pair in sample.pairs]
    return DocumentTallies(id, attributes, tallies, problem, has_text, frozenset(notes), _worst(pairs), len(pairs))


def _worst(pairs: Sequence[Pair]) -> list[Pair]:
    """The worst of each kind, so that a long document's paragraphs do not crowd out its tables."""
    seen, kept = Counter[str](), []
    for pair in sorted(pairs, key=lambda pair: (pair.value, -len(pair.gold) - len(pair.pred))):
        seen[pair.kind] += 1
        if seen[pair.kind] <= _MOST_PAIRS:
            gold, pred = (text[:_LONGEST_SHOWN] + "…" * (len(text) > _LONGEST_SHOWN) for text in (pair.gold, pair.pred))
            kept.append(Pair(pair.kind, pair.value, gold, pred))
    return kept


def tags_of(attributes: Attributes) -> list[Tag]:
    lists = ((key, value if isinstance(value, list) else [value]) for key, value in attributes.items())
    return [(key, str(item)) for key, items in lists for item in items]


def mean(tallies: Sequence[Tally], how: Mean) -> float:
    """Of one tally for each document."""
    if how == "by_document":
        return fmean(tally.value for tally in tallies)
    samples, total, weighted, weight = map(sum, zip(*tallies, strict=True))
    return float(weighted / weight if how == "pooled" else total / samples)


def by_tag(documents: Iterable[DocumentTallies], score: str) -> dict[Tag, list[Tally]]:
    """The documents' tallies of one score, under each attribute of its samples."""
    found = defaultdict(list)
    for document in documents:
        for tag, tally in document.tallies.get(score, {}).items():
            found[tag].append(tally)
    return found


def _tally(samples: Sequence[Sample]) -> Tally:
    weighted = sum(sample.value * sample.weight for sample in samples)
    return Tally(len(samples), sum(sample.value for sample in samples), weighted, sum(s.weight for s in samples))
