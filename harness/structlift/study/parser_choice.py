"""Which parser to pick, judged as each would be deployed: its own text with its own structure."""

from dataclasses import dataclass

import numpy as np

from structlift.study.comparisons import Comparisons
from structlift.study.folder import StoredCondition
from structlift.study.metric_table import MetricTable
from structlift.study.statistics import Difference


@dataclass(frozen=True)
class Pick:
    """The leader, which is `significant` if it is significantly above every other parser."""

    parser: str | None
    significant: bool


@dataclass(frozen=True)
class ParserResult:
    """`behind` is the leader less this parser. `failures` gives the cause for each document that it lacks."""

    condition: str
    behind: Difference | None
    seconds_per_page: float | None
    price_per_page: float | None
    failures: dict[str, str]


def rank_parsers(conditions: list[StoredCondition], table: MetricTable, measure: str) -> list[StoredCondition]:
    """Best first. What a parser was not measured on counts as zero here, so that failing never helps it."""
    parsers = [c for c in conditions if c.parser and not np.isnan(table.of(c.name, measure)).all()]
    return sorted(parsers, key=lambda c: -round(float(np.nansum(table.of(c.name, measure))), 9))


def pick_parser(ranked: list[StoredCondition], comparisons: Comparisons) -> Pick:
    if not ranked:
        return Pick(None, False)
    leads = [comparisons.between(ranked[0].name, other.name) for other in ranked[1:]]
    return Pick(ranked[0].parser, bool(leads) and all(lead and lead.significant and lead.value > 0 for lead in leads))
