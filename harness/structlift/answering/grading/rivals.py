"""Whether a reply that holds the right answer also puts forward others."""

from dataclasses import dataclass, field
from itertools import takewhile

from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.figures import Amount, Quantity, compete
from structlift.answering.grading.terms import BREAKS, CONTENT, JOINS, Term

_HARDLY_FIGURES = frozenset({"one", "first", "second", "一"})
_COMMENT_OPENERS = frozenset({"(", "which", "because", "not", "this", "that", "these"})


@dataclass(slots=True)
class Marked:
    """A reply, with the places of the terms that are the reference's (`ours`) and of those not in the question."""

    terms: list[Term]
    ours: set[int]
    new: set[int]
    extra: set[int] = field(init=False)

    def __post_init__(self) -> None:
        self.extra = self.new - self.ours


def rival_figure(reply: Marked, wanted: list[Quantity]) -> bool:
    """Whether a figure that could also be the answer is offered, and not as background to the right one."""
    terms = reply.terms
    right = {at: figure for at in reply.ours if (figure := terms[at].figure)}
    if not wanted or not right:
        return False
    first = min(right)
    measured = all(isinstance(one, Amount) and one.measure for one in wanted)
    for at in reply.extra:
        figure = terms[at].figure
        if figure is None or not any(compete(figure, one) for one in wanted):
            continue
        before = [term.word for term in takewhile(lambda term: not term.figure, terms[max(at - 3, 0) : at][::-1])]
        listed = any(term.role == "or" for term in terms[max(at - 2, 0) : at + 2])
        counts_things = isinstance(figure, Amount) and not figure.measure and figure.scale == 1
        if counts_things and measured and not listed and any(term.role == "word" for term in terms[at + 1 : at + 2]):
            continue
        if terms[at].word in _HARDLY_FIGURES and not listed and not reply.ours & {at - 1, at + 1, at - 2, at + 2}:
            continue
        if not listed and (not known.PLACES.isdisjoint(before[:1]) or not known.BACKGROUND.isdisjoint(before)):
            continue
        if listed or at < first or not _is_comment(figure, terms[first + 1 : at], right[first]):
            return True
    return False


def _is_comment(figure: Quantity, between: list[Term], answer: Quantity) -> bool:
    """Whether a figure explains the answer before it: a change, a whole, a part, or another kind of thing."""
    is_change = isinstance(figure, Amount) and figure.direction
    if not compete(figure, answer) or (is_change and any(term.key in ("up", "down") for term in between)):
        return True
    if not any(term.role in BREAKS for term in between):
        return any(term.role == "filler" and term.word != "to" for term in between)
    return any(term.word in _COMMENT_OPENERS for term in between)


def rival_phrase(reply: Marked, may_choose: bool, is_list: bool) -> bool:
    """Whether something else is listed beside the reference's words."""
    terms = reply.terms
    for at, join in enumerate(terms[:-1]):
        if join.role not in JOINS:
            continue
        left, right = _item(terms, at, -1), _item(terms, at, 1)
        before, after = (next((at for at in item if terms[at].role in CONTENT), -1) for item in (left, right))
        if min(before, after) < 0:
            continue
        # "1.2 billion or 1,200 million" and "the hill cellar, or dovrin" say one thing twice.
        renamed = terms[at - 1].role == "comma" and before not in reply.extra and after in reply.new
        if renamed and not is_list:
            continue
        restated = terms[before].figure and terms[after].figure and not is_list
        if join.role == "or" and join.word != "/" and not (may_choose or restated) and reply.ours & {before, after}:
            return True
        for mine, other, item in ((before, after, right), (after, before, left)):
            if mine in reply.ours and reply.ours.isdisjoint(item) and _is_peer(reply, mine, other, item, join):
                return True
        if not is_list and join.role == "and" and _mixes_names(reply, left) and _mixes_names(reply, right):
            return True
    return False


def _item(terms: list[Term], join: int, step: int) -> list[int]:
    """The places of the terms on one side of a join, nearest first, up to the next break."""
    at = join + step
    while 0 <= at < len(terms) and terms[at].role in JOINS:
        at += step
    item = []
    while 0 <= at < len(terms) and terms[at].role not in BREAKS:
        item.append(at)
        at += step
    return item


def _is_peer(reply: Marked, mine: int, other: int, item: list[int], join: Term) -> bool:
    """Whether `item` reads as one more of the same kind, and not as a clause or a description."""
    terms = reply.terms
    if terms[mine].figure or terms[other].figure:
        return False
    opens_sentence = mine == 0 or terms[mine - 1].role == "stop"
    if terms[mine].role == "name" and not opens_sentence and terms[other].role != "name":
        return False
    if join.role in ("and", "or"):
        return all(terms[at].word in known.ARTICLES for at in item[: item.index(other)])
    bare = all(terms[at].role in CONTENT for at in item)
    both_names = join.role == "comma" and other == item[0] > mine and terms[mine].role == terms[other].role != "word"
    return (bare and len(item) == 1) or ((bare or both_names) and other in reply.extra)


def _mixes_names(reply: Marked, item: list[int]) -> bool:
    names = {at for at in item[:3] if reply.terms[at].role == "name"}
    return bool(names & reply.ours and names & reply.extra)


def other_thing(reply: Marked, content: list[Term]) -> bool:
    """Whether a reply with no sentence around it is mostly other words: "13 dogs", "Rome Paris Oslo"."""
    terms = reply.terms
    if any(term.role not in CONTENT for term in terms[:-1]):
        return False
    words = [
        terms[at] for at in reply.extra if terms[at].role in ("word", "name") and terms[at].key not in ("up", "down")
    ]
    if any(term.figure for term in content):
        return bool(words) and len(reply.ours) < len(content)
    return len(words) > len(content) + 2 or sum(term.role == "name" for term in words) > len(content)
