"""What part each condition plays in a study, as its name tells."""

import re

from structlift.study.summary import Outcome, Summary

_CONTROL = re.compile(r"^(closed-book|gold-evidence)|(^|\+)shuffled[:+]")


def is_control(name: str) -> bool:
    return _CONTROL.search(name.replace(" ", "")) is not None


def contenders(summary: Summary) -> dict[str, Outcome]:
    """The study's own conditions, less the controls."""
    return {name: outcome for name, outcome in summary.main.items() if not is_control(name)}


def by_structure(summary: Summary) -> dict[str, dict[str, Outcome]]:
    """For each structure, the study's own conditions that lay it, and no other, over the shared text."""
    found: dict[str, dict[str, Outcome]] = {}
    for name, outcome in contenders(summary).items():
        used = set(re.findall(r":([^+]+)", name.replace(" ", "")))
        if len(used) == 1 and "@" not in name:
            found.setdefault(used.pop(), {})[name] = outcome
    return found


def ablated(summary: Summary, ablation: str, setting: str = "") -> dict[str, dict[str, Outcome]]:
    """The outcomes of one ablation, by series and step."""
    found: dict[str, dict[str, Outcome]] = {}
    for outcome in summary.conditions.values():
        if (facet := outcome.facet) and (facet.ablation, facet.setting) == (ablation, setting):
            found.setdefault(facet.series, {})[facet.step] = outcome
    return found


def swept_settings(summary: Summary) -> list[str]:
    facets = (outcome.facet for outcome in summary.conditions.values())
    return list(dict.fromkeys(facet.setting for facet in facets if facet and facet.setting))
