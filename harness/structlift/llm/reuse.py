"""Which cached replies a run may use, given that the model behind a URL and a name can be swapped.

Each reply is stored with its origin: one run's use of one model. A run that has asked some of another origin's
prompts again, and found the model the same, joins that origin's lineage, so that one check later covers both. A
lineage whose model was found changed is retired, and only the runs that wrote it still read it.
"""

import re
import threading
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from itertools import chain, zip_longest
from statistics import fmean
from typing import Literal, TypeVar

from structlift.errors import StructliftError
from structlift.llm.batches import Held
from structlift.llm.cache import RETIRED, Cache, Stored
from structlift.llm.reply import PASSING, Reply, Request
from structlift.llm.settings import ModelSettings

Item = TypeVar("Item")
Finding = Literal["same", "varies", "unchecked", "changed", "unclear", "gated"]

MOST_CHECKS = 10
# The rest are for asking twice where replies differ, which tells a changed model from one that varies.
_FIRST_ASKS = 7
_FEWEST_AGREEING = 2
_DRIFTING_SHARE, _LONG_REPLY_WORDS = 0.3, 25
_ALIKE, _LESS_ALIKE_BY = 0.5, 0.25
# One model's vectors for a text differ in the third decimal place at most, from batching and rounding.
_SAME_COSINE = 0.995

_PIN = "To reuse them, pin the model with `revision`."
_NOTICES: dict[Finding, str] = {
    "changed": "The model behind {model} has changed, so its earlier {things} are not reused.",
    "unchecked": "Cached {things} of {model} are reused unchecked: they could not be checked against the model.",
    "varies": "{model} does not always word its replies the same. The cached ones are like today's, and are reused.",
    "unclear": f"Some cached {{things}} of {{model}} are not reused: the model may have changed since. {_PIN}",
    "gated": f"A gate does not reuse other runs' {{things}} of {{model}}. {_PIN}",
}


class Reuse:
    """`things` are "replies" or "embeddings". Safe to share between threads."""

    def __init__(
        self, settings: ModelSettings, cache: Cache, things: str, run: str, gated: bool, notices: list[str]
    ) -> None:
        self._settings, self._cache, self._things, self._notices = settings, cache, things, notices
        self._subject = sha256(repr((cache.servers, settings.model, settings.revision, things)).encode()).hexdigest()[
            :8
        ]
        self.origin = f"{self._subject}-{sha256((run or uuid.uuid4().hex).encode()).hexdigest()[:16]}"
        self._own_only = gated and not settings.revision
        self._lineages: dict[str, str] = {}
        self._usable: dict[str, bool] = {}
        self._agreeing: Counter[str] = Counter()
        self._checks_left = MOST_CHECKS
        self._checking = threading.Lock()

    def find(self, key: bytes) -> tuple[Stored | None, bool]:
        """The best entry that is not ruled out, and whether it can be used without a check."""
        unchecked = None
        for stored in self._cache.entries(key):
            if usable := self._is_usable(stored.origin):
                return stored, True
            if usable is None:
                unchecked = unchecked or stored
        return unchecked, False

    def check_replies(self, held: Sequence[Held], ask: Callable[[list[Request]], list[Reply]]) -> list[Reply | None]:
        """For each of other runs' replies: itself if it stands, a new one if it was asked again, or else None."""
        by_lineage = self._undecided((one.origin, one) for one in held)
        first_asks = min(self._checks_left, _FIRST_ASKS - self._agreeing.total())
        sample = _in_turn(map(_most_varied_first, by_lineage.values()))[: max(first_asks, 0) or self._checks_left]
        try:
            fresh = self._ask(sample, ask)
            if fresh and all(reply.status == "failed" for reply in fresh.values()):
                raise StructliftError(fresh[sample[0].key].detail)
            differing = [one for one in sample if _only_words_differ(one.reply, fresh[one.key])]
            repeats = self._ask(differing[: self._checks_left], ask)
        except StructliftError as error:
            fresh, repeats = {}, {}
            self._decide(by_lineage, "unchecked", str(error))
        fresh = {key: reply for key, reply in fresh.items() if reply.status != "failed"}
        for lineage, members in by_lineage.items():
            trials = [(one.reply, fresh[one.key], repeats.get(one.key)) for one in members if one.key in fresh]
            if lineage not in self._usable:
                self._weigh(lineage, trials, len(members))
        return [one.reply if self._is_usable(one.origin) is not False else fresh.get(one.key) for one in held]

    def check_vectors(self, stored: Iterable[tuple[str, Stored]], embed: Callable[[list[str]], list[bytes]]) -> None:
        """Settle whether other runs' vectors, each given with its text, can be used."""
        with self._checking:
            by_lineage = self._undecided((entry.origin, (text, entry)) for text, entry in stored)
            sample = _in_turn(members[:_FEWEST_AGREEING] for members in by_lineage.values())[: self._checks_left]
            self._checks_left -= len(sample)
            try:
                fresh = embed([text for text, _ in sample]) if sample else []
            except StructliftError as error:
                return self._decide(by_lineage, "unchecked", str(error))
            agrees: dict[str, bool] = {}
            for (_, entry), vector in zip(sample, fresh, strict=True):
                lineage = self._lineage(entry.origin)
                agrees[lineage] = agrees.get(lineage, True) and _is_same_vector(entry.value, vector)
            for lineage in by_lineage:
                self._decide(
                    [lineage], "unclear" if lineage not in agrees else "same" if agrees[lineage] else "changed"
                )
        return None

    def _is_usable(self, origin: str) -> bool | None:
        # The embedded model's weights are part of each key.
        if origin == self.origin or self._settings.embedded:
            return True
        if (lineage := self._lineage(origin)) == RETIRED:
            return False
        if self._own_only:
            self._tell("gated")
            return False
        return True if lineage == self._lineage(self.origin) else self._usable.get(lineage)

    def _lineage(self, origin: str) -> str:
        if origin not in self._lineages:
            # Format 1 recorded no origins.
            self._lineages[origin] = self._cache.lineage(origin or self._subject)
        return self._lineages[origin]

    def _undecided(self, items: Iterable[tuple[str, Item]]) -> dict[str, list[Item]]:
        by_lineage = defaultdict(list)
        for origin, item in items:
            if self._is_usable(origin) is None:
                by_lineage[self._lineage(origin)].append(item)
        return by_lineage

    def _ask(self, sample: Sequence[Held], ask: Callable[[list[Request]], list[Reply]]) -> dict[bytes, Reply]:
        self._checks_left -= len(sample)
        return dict(zip((one.key for one in sample), ask([one.request for one in sample]), strict=True))

    def _weigh(self, lineage: str, trials: Sequence[tuple[Reply, Reply, Reply | None]], wanted: int) -> None:
        """Each trial is a cached reply, a new one, and where those differ perhaps a second new one."""
        if not all(_is_same(old, new) for old, new, _ in trials):
            return self._decide([lineage], self._explain(trials))
        self._agreeing[lineage] += len(trials)
        if len(trials) < wanted or self._agreeing[lineage] >= _FIRST_ASKS:
            self._decide([lineage], "same" if self._agreeing[lineage] >= _FEWEST_AGREEING else "unclear")
        return None

    def _explain(self, trials: Sequence[tuple[Reply, Reply, Reply | None]]) -> Finding:
        """Why new replies differ from the cached ones."""
        if any(_is_read_differently(old, new) for old, new, _ in trials):
            return "changed"
        differing = [(old, new) for old, new, _ in trials if not _is_same(old, new)]
        if len(differing) <= _DRIFTING_SHARE * len(trials) and all(_has_drifted(*pair) for pair in differing):
            return "varies"
        repeated = [(old, new, again) for old, new, again in trials if again and again.status not in PASSING]
        if not repeated:
            return "unclear"
        if all(_is_same(new, again) for _, new, again in repeated):
            return "changed"
        across = fmean(_likeness(old, each) for old, *today in repeated for each in today)
        within = fmean(_likeness(new, again) for _, new, again in repeated)
        is_alike = fmean(_likeness(old, new) for old, new, _ in trials) >= _ALIKE and across >= within - _LESS_ALIKE_BY
        return "varies" if is_alike or self._settings.revision else "unclear"

    def _decide(self, lineages: Iterable[str], finding: Finding, cause: str = "") -> None:
        for lineage in lineages:
            self._usable[lineage] = finding in ("same", "varies", "unchecked")
            if finding == "changed":
                self._cache.merge_lineage(lineage, into=RETIRED)
            elif finding in ("same", "varies"):
                self._cache.merge_lineage(self._cache.lineage(self.origin), into=lineage)
            self._tell(finding, cause)

    def _tell(self, finding: Finding, cause: str = "") -> None:
        if finding in _NOTICES:
            notice = _NOTICES[finding].format(model=self._settings.model, things=self._things)
            if not any(told.startswith(notice) for told in self._notices):
                self._notices.append(f"{notice} {cause}".strip())


def _in_turn(groups: Iterable[Sequence[Item]]) -> list[Item]:
    return [item for item in chain.from_iterable(zip_longest(*groups)) if item is not None]


def _most_varied_first(held: Sequence[Held]) -> list[Held]:
    """Two models agree most readily on a reply that one of them gives often, such as "unknown"."""
    times = Counter(one.reply.text for one in held)
    by_origin = defaultdict(list)
    for one in sorted(held, key=lambda one: one.key):
        by_origin[one.origin].append(one)
    seen: Counter[str] = Counter()

    def rank(one: Held) -> tuple[int, bool]:
        seen[one.reply.text] += 1
        return seen[one.reply.text], times[one.reply.text] > len(held) / 4

    return sorted(_in_turn(by_origin.values()), key=rank)


def _is_read_differently(old: Reply, new: Reply) -> bool:
    """Other weights, or another tokenizer or chat template, show here whether the replies agree or vary."""
    marks = ((old.weights, new.weights), (old.prompt_tokens, new.prompt_tokens))
    return any(then and now and then != now for then, now in marks)


def _is_same(old: Reply, new: Reply) -> bool:
    return new.status not in PASSING and not _is_read_differently(old, new) and _words(old) == _words(new)


def _only_words_differ(old: Reply, new: Reply) -> bool:
    return new.status not in PASSING and not _is_read_differently(old, new) and _words(old) != _words(new)


def _has_drifted(old: Reply, new: Reply) -> bool:
    """Batching and prefix caches change the rounding, which can turn a long reply a little, and do so repeatably."""
    return len(_words(old)) >= _LONG_REPLY_WORDS and _numbers(old) == _numbers(new) and _likeness(old, new) >= _ALIKE


def _numbers(reply: Reply) -> set[str]:
    return set(re.findall(r"\d+", reply.text))


def _words(reply: Reply) -> list[str]:
    """Two builds of one model can differ in capitals and full stops."""
    return reply.text.casefold().rstrip(".").split()


def _likeness(one: Reply, other: Reply) -> float:
    from rapidfuzz.distance import Indel

    numbers, others = _numbers(one), _numbers(other)
    if numbers and others and numbers.isdisjoint(others):
        return 0
    return Indel.normalized_similarity(_words(one), _words(other))


def _is_same_vector(old: bytes, new: bytes) -> bool:
    import numpy as np

    return len(old) == len(new) and bool(np.frombuffer(old, "<f4") @ np.frombuffer(new, "<f4") >= _SAME_COSINE)
