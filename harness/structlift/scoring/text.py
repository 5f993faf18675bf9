"""The strict text and reading-order scores.

The predicted blocks are put in the gold's order and the two texts compared whole. So where paragraphs break costs
nothing, and a moved paragraph costs reading order alone.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from structlift.model import Block, Document, Kind
from structlift.scoring.pairing import ned, pair_alike
from structlift.scoring.reordering import Piece, cut_alike, reorder, stretches
from structlift.scoring.samples import Pair
from structlift.text.typography import strict_text, without_idle_spaces

_BULLET = re.compile(r"\A[-•·▪●◦■*] ")
_LONE_FORMULA = re.compile(r"\$[^$]+\$")
_EXCUSED = 0.25
_STRETCH = 2000


class TextScore(NamedTuple):
    """`length` is that of the alignment, so `edits` cannot exceed it. `blocks` counts the gold's."""

    edits: int
    length: int
    blocks_in_order: float
    blocks: int
    paragraphs: Sequence[Pair]

    @property
    def similarity(self) -> float:
        return 1 - self.edits / self.length if self.length else 1.0


def is_formula(document: Document, block: Block) -> bool:
    if block.kind is Kind.PARAGRAPH:
        return bool(_LONE_FORMULA.fullmatch(document.text, block.start, block.end))
    return block.kind is Kind.FORMULA


def running_text(document: Document) -> list[str]:
    blocks = (block for block in document.blocks if block.kind not in (Kind.TABLE, Kind.FIGURE))
    return [document.text_of(block) for block in blocks if not is_formula(document, block)]


def compare_texts(gold_blocks: Sequence[str], pred_blocks: Sequence[str], excused: Sequence[str] = ()) -> TextScore:
    """A predicted block that matches one of the `excused` texts is not counted."""
    gold_texts, pred_texts = _cleaned(gold_blocks), _cleaned(pred_blocks)
    if excused:
        pairs = pair_alike([*gold_texts, *_cleaned(excused)], pred_texts, _EXCUSED)
        dropped = {column for row, column in pairs if row >= len(gold_texts)}
        pred_texts = [text for column, text in enumerate(pred_texts) if column not in dropped]
    if (whole := _tidy("".join(gold_texts))) == _tidy("".join(pred_texts)):
        paragraphs = [Pair("paragraph", 1.0, text, text) for text in map(str.strip, gold_texts)]
        return TextScore(0, len(whole), len(gold_texts), len(gold_texts), paragraphs)
    gold, pred = cut_alike(gold_texts, pred_texts)
    homes, in_order = reorder(gold, pred)
    edits = length = 0
    for wanted, given in stretches(gold, pred, homes, _STRETCH):
        wanted, given = _tidy(wanted), _tidy(given)
        steps = Levenshtein.editops(wanted, given, score_hint=len(wanted) // 16).as_list()
        edits += len(steps)
        length += len(wanted) + sum(step[0] == "insert" for step in steps)
    found, ordered = Counter[int](), Counter[int]()
    for row, is_in_order in in_order.items():
        found[gold[row].block] += len(gold[row].text)
        ordered[gold[row].block] += len(gold[row].text) * is_in_order
    blocks_in_order = sum(ordered[block] / size for block, size in found.items())
    return TextScore(edits, length, blocks_in_order, len(gold_texts), _paragraphs(gold, pred, homes))


def _paragraphs(gold: Sequence[Piece], pred: Sequence[Piece], homes: Sequence[int]) -> list[Pair]:
    """Each gold block beside the predicted text that was put at its place."""
    sides: dict[int, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for piece in gold:
        sides[piece.block][0].append(piece.text)
    for home, piece in zip(homes, pred, strict=True):
        sides[gold[home].block if home >= 0 else -1][1].append(piece.text)
    texts = ((_tidy("".join(wanted)), _tidy("".join(given))) for wanted, given in sides.values())
    return [Pair("paragraph", 1 - ned(*pair, score_hint=0.05), *pair) for pair in texts]


def _cleaned(blocks: Sequence[str]) -> list[str]:
    return [f"{text} " for block in blocks if (text := strict_text(_BULLET.sub("", block)))]


def _tidy(text: str) -> str:
    return without_idle_spaces(text).strip()
