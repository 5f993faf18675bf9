"""`quick_match`'s search for a gold paragraph that was predicted in several pieces."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from structlift import limits
from structlift.errors import StructliftError
from structlift.scoring.pairing import candidates, close_pairs, ned

_PART_OF = 0.6
_CLUE = 16
_MUCH_LONGER = 100


class _Proposal(NamedTuple):
    run: range
    cost: float


def lies_within(short: str, long: str, limit: float, *, or_equal: bool = False) -> bool:
    """Whether some slice of `long` differs from `short` in less than the share `limit` of its characters."""
    size = len(short)
    allowed = int(limit * size) + 1
    while allowed / size > limit or (allowed / size == limit and not or_equal):
        allowed -= 1
    last = len(long) - size
    for offset in (0, size // 2):
        likely = min(long.find(short[offset : offset + _CLUE]) - offset, last)
        if likely >= 0 and Levenshtein.distance(short, long[likely : likely + size]) <= allowed:
            return True
    start = 0
    while start <= last:
        excess = Levenshtein.distance(short, long[start : start + size]) - allowed
        if excess <= 0:
            return True
        start += (excess + 1) // 2  # Sliding by one character changes the distance by two at most.
    return False


def fused_units(gold: Sequence[str], pred: Sequence[str], anchor: float, longest_run: int) -> list[range]:
    """The predictions as consecutive runs, most of them of one."""
    anchored = close_pairs(gold, pred, anchor)
    fixed_rows = {row for row, _ in anchored}
    loose = sorted(set(range(len(pred))) - {column for _, column in anchored})
    wanted = [text for row, text in enumerate(gold) if row not in fixed_rows]
    if not wanted or not loose:
        return [range(column, column + 1) for column in range(len(pred))]
    pieces = {column: pred[column] for column in loose}
    proposals = [
        min((_grown(text, pieces, loose[start], longest_run) for start in starts), key=lambda proposal: proposal.cost)
        for text, starts in zip(wanted, candidates(wanted, list(pieces.values())), strict=True)
        if starts
    ]
    runs = {proposal.run.start: proposal.run for cluster in _clusters(proposals) for proposal in _best_choice(cluster)}
    units = [runs.get(0, range(1))]
    while (start := units[-1].stop) < len(pred):
        units.append(runs.get(start, range(start, start + 1)))
    return units


def _grown(gold: str, pieces: dict[int, str], start: int, longest_run: int) -> _Proposal:
    joined, stop = pieces[start], start + 1
    cost = _distance(gold, joined)
    while stop in pieces and stop - start < longest_run and len(pieces[stop]) <= len(gold):
        if len(gold) > limits.JOINED_PARAGRAPH_CHARACTERS:
            raise StructliftError(
                f"quick_match cannot look for the pieces of the gold paragraph {gold[:30]!r}...: it has {len(gold):,} "
                f"characters and the limit is {limits.JOINED_PARAGRAPH_CHARACTERS:,}. Use --protocol strict."
            )
        longer = f"{joined} {pieces[stop]}"
        if (new_cost := ned(gold, longer)) > cost or not lies_within(pieces[stop], gold, _PART_OF):
            break
        if stop == start + 1 and not lies_within(joined, gold, _PART_OF, or_equal=True):
            break
        joined, cost, stop = longer, new_cost, stop + 1
        if len(joined) > len(gold):
            break
    return _Proposal(range(start, stop), cost)


def _distance(gold: str, pred: str) -> float:
    """A whole document as one paragraph holds any short text's characters in order, so only insertions are needed."""
    if len(pred) > _MUCH_LONGER * len(gold):
        rest = iter(pred)
        if all(character in rest for character in gold):
            return (len(pred) - len(gold)) / len(pred)
    return ned(gold, pred)


def _clusters(proposals: list[_Proposal]) -> Iterator[list[_Proposal]]:
    cluster: list[_Proposal] = []
    reach = 0
    for proposal in sorted(proposals, key=lambda proposal: proposal.run.start):
        if cluster and proposal.run.start >= reach:
            yield cluster
            cluster = []
        cluster.append(proposal)
        reach = max(reach, proposal.run.stop)
    if cluster:
        yield cluster


def _best_choice(cluster: list[_Proposal]) -> list[_Proposal]:
    """Runs that do not overlap. Proposals come by first member, so only a choice's last run can be in the way."""
    choices: list[list[_Proposal]] = []
    for proposal in cluster:
        placed = False
        for choice in choices:
            if choice[-1].run == proposal.run:
                choice[-1], placed = min(choice[-1], proposal, key=lambda held: held.cost), True
            elif choice[-1].run.stop <= proposal.run.start:
                choice.append(proposal)
                placed = True
        if not placed:
            choices.append([proposal])
    return min(choices, key=lambda choice: sum(held.cost for held in choice) / len(choice))
