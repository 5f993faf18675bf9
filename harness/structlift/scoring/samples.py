"""One compared pair under one score. Every protocol gives these, and every figure is a mean of them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from structlift import limits
from structlift.errors import LimitError, StructliftError
from structlift.model import Heading
from structlift.scoring.outline import depths
from structlift.text.words import Words

Attributes = Mapping[str, Any]


class Pair(NamedTuple):
    """What was compared, for a person to look at. A table is HTML."""

    kind: Literal["paragraph", "table", "formula", "outline", "caption", "note", "source"]
    value: float
    gold: str
    pred: str


class Note(NamedTuple):
    """Something that a reader of this score should know; of all the scores, if `score` is empty."""

    score: str
    text: str


@dataclass(frozen=True, slots=True)
class Sample:
    """Higher is better. `failure` says why the pair could not be compared in the usual way."""

    score: str
    value: float
    weight: float = 1
    attributes: Attributes = field(default_factory=dict)
    failure: str = ""
    pairs: Sequence[Pair] = ()


def edit_samples(
    score: str, gold: Sequence[Hashable], pred: Sequence[Hashable], attributes: Attributes
) -> list[Sample]:
    """One less the edit distance over the longer length, weighted by that length; nothing if both are empty."""
    if not (length := max(len(gold), len(pred))):
        return []
    return [Sample(score, 1 - Levenshtein.distance(gold, pred, score_hint=length // 16) / length, length, attributes)]


def table_samples(gold: str, pred: str, protocol: str, attributes: Attributes, score: str = "table") -> list[Sample]:
    """TEDS, TEDS-S, and the edit similarity of the normalised HTML."""
    from structlift.scoring.table import normalise_table, teds_of_normalised

    try:
        gold, pred = (normalise_table(html, protocol) or html for html in (gold, pred))
        teds, shape = (
            teds_of_normalised(gold, pred, protocol, flag) if gold and pred else 0.0 for flag in (False, True)
        )
    except LimitError as error:
        return [Sample(score + kind, 0.0, 1, attributes, str(error)) for kind in ("", "_structure", "_edit")]
    pairs = [Pair("table", teds, gold, pred)] if score == "table" else []
    samples = [Sample(score, teds, 1, attributes, pairs=pairs), Sample(f"{score}_structure", shape, 1, attributes)]
    return samples + edit_samples(f"{score}_edit", gold, pred, attributes)


def formula_sample(gold: str, pred: str, protocol: str, attributes: Attributes) -> Sample:
    from structlift.scoring.formula import compare_formulas

    if not gold or not pred:
        return Sample("formula", 0.0, 1, attributes, pairs=[Pair("formula", 0.0, gold, pred)])
    found = compare_formulas(gold, pred, protocol)
    side = "gold" if not found.gold_laid_out else "predicted" if not found.pred_laid_out else ""
    failure = side and f"the {side} formula could not be laid out"
    return Sample("formula", found.value, 1, attributes, failure, [Pair("formula", found.value, gold, pred)])


def outline_pair(value: float, gold: Sequence[Heading], pred: Sequence[Heading]) -> Pair:
    def lines(headings: Sequence[Heading]) -> str:
        marks = ("#" * min(depth, limits.NESTING) for depth in depths(headings))
        return "\n".join(f"{mark} {heading.title}" for mark, heading in zip(marks, headings, strict=True))

    return Pair("outline", value, lines(gold), lines(pred))


def word_sample(score: str, gold: str, pred: str, attributes: Attributes) -> Sample:
    """NLTK's sentence BLEU (`bleu`) or METEOR (`meteor`), over words, signs and single Han characters."""
    wanted, given = Words(gold).with_signs(), Words(pred).with_signs()
    return Sample(score, float(_word_metric(score)([wanted], given)), 1, attributes)


def _word_metric(score: str) -> Callable[[list[list[str]], list[str]], float]:
    try:
        from nltk.translate import bleu_score, meteor_score
    except ImportError:
        raise StructliftError('BLEU and METEOR need NLTK: in the checkout, run pip install ".[text-metrics]"') from None
    if score == "bleu":
        smoothing = bleu_score.SmoothingFunction().method1
        return partial(bleu_score.sentence_bleu, smoothing_function=smoothing, auto_reweigh=True)
    return partial(meteor_score.meteor_score, wordnet=_NoSynonyms())


class _NoSynonyms:
    """WordNet is a separate download and English only; a synonym is no credit to a parser either."""

    def synsets(self, word: str) -> list[object]:
        return []
