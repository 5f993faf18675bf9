"""What the page needs to set two conditions side by side. It computes no interval: those are the summary's."""

from collections.abc import Iterator
from urllib.parse import urlencode

from structlift.report.glossary import condition_meaning
from structlift.report.phrases import compared, settling, undecided
from structlift.report.roles import contenders
from structlift.report.table import counted
from structlift.study.folder import StoredCondition
from structlift.study.statistics import Difference
from structlift.study.summary import Summary

_GROUPS = {"damage": "Damage", "repair": "Repairs", "sweep": "Sweeps"}


def comparison_link(condition: StoredCondition, other: str | None = None) -> str:
    """To the questions on which a condition differs from another, by default its baseline."""
    other = other or condition.baseline
    return "#questions?" + urlencode({"condition": condition.name} | ({"against": other} if other else {}))


def described_conditions(summary: Summary) -> list[dict[str, object]]:
    contending = contenders(summary)
    return [
        {
            "name": name,
            "meaning": condition_meaning(summary, outcome.condition),
            "group": _GROUPS[outcome.facet.ablation] if outcome.facet else "The study",
            "isOwn": outcome.facet is None,
            "contends": name in contending,
        }
        for name, outcome in summary.conditions.items()
    ]


def known_differences(summary: Summary) -> list[tuple[str, str, str]]:
    """Each pair of conditions that the summary compares, with what it found."""

    def told(one: str, difference: Difference, other: str) -> str:
        found = f"Over {counted(difference.questions, 'question')}, {compared(one, difference, other)}."
        if difference.significant:
            return f"{found} That is significant."
        return f"{found} That {undecided(difference)}.{settling(difference)}"

    return [(one, other, told(one, found, other)) for one, found, other in _differences(summary) if found and other]


def _differences(summary: Summary) -> Iterator[tuple[str, Difference | None, str | None]]:
    for name, outcome in summary.conditions.items():
        yield name, outcome.lift[summary.headline], outcome.baseline
        yield name, outcome.gap[summary.headline], outcome.reference
    if summary.pick.parser:
        for result in summary.parsers.values():
            yield summary.parsers[summary.pick.parser].condition, result.behind, result.condition
