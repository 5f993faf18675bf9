"""All the differences of one report, each with one interval."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from structlift.study.folder import StoredCondition
from structlift.study.metric_table import MetricTable, mean
from structlift.study.statistics import Difference, Mask, Values, estimate_difference


class Comparisons:
    """An interval is widened for the differences that are read with it: one column of a table, or all the parsers.

    Those that say nothing are not counted: a repeat of another, one of two equal conditions, or one of a condition
    that had nothing to show. `covered` marks, for a condition of the reference, the questions where that exists.
    """

    def __init__(
        self, conditions: list[StoredCondition], table: MetricTable, measure: str, covered: dict[str, Mask]
    ) -> None:
        self._table, self._measure, self._covered = table, measure, covered
        self._baselines = {c.name: c.baseline for c in conditions}
        empty = {c.name for c in conditions if not (c.is_control or mean(table.of(c.name, "context_tokens")))}
        self._families: dict[bytes, object] = {}
        self._sizes = Counter[object]()
        for family, one, other in _pairs(conditions):
            differences = self._differences(one, other)
            if (key := _identity(differences)) not in self._families:
                self._families[key] = family
                self._sizes[family] += bool(np.nan_to_num(differences).any()) and not {one, other} & empty

    def between(self, one: str, other: str | None) -> Difference | None:
        if other is None:
            return None
        together = self._sizes[self._families[_identity(self._differences(one, other))]]
        (values, lacks), (others, other_lacks) = self._side(one, other), self._side(other, one)
        return estimate_difference(values, others, self._table.documents, max(together, 1), (lacks, other_lacks))

    def reference_lift(self, condition: StoredCondition) -> Difference | None:
        """The lift of the condition's counterpart under the reference."""
        return self.between(condition.reference, self._baselines[condition.reference]) if condition.reference else None

    def _differences(self, one: str, other: str) -> Values:
        return self._side(one, other)[0] - self._side(other, one)[0]

    def _side(self, name: str, other: str) -> tuple[Values, Mask]:
        exists = self._covered.get(name, True) & self._covered.get(other, True)
        table, measure = self._table, self._measure
        return np.where(exists, table.of(name, measure), np.nan), table.unknown(name, measure) & exists


def _pairs(conditions: list[StoredCondition]) -> Iterator[tuple[object, str, str]]:
    main = [c for c in conditions if c.facet is None]
    yield from (("lift", c.name, c.baseline) for c in main if c.baseline)
    yield from (("gap", c.name, c.reference) for c in main if c.reference)
    # The leader is chosen after seeing the results, so every pair of parsers counts.
    yield from (("parsers", one.name, other.name) for one, other in combinations([c for c in main if c.parser], 2))
    for c in conditions:
        for column, other in (("lift", c.baseline), ("gap", c.reference)):
            if c.facet and other:
                yield (column, c.facet.ablation, c.facet.setting or c.facet.series), c.name, other


def _identity(differences: Values) -> bytes:
    """The same for a difference and its reverse."""
    plain = np.nan_to_num(differences)
    sign = next(iter(np.sign(plain[plain != 0])), 1)
    return (plain * sign + 0.0).tobytes() + np.isnan(differences).tobytes()
