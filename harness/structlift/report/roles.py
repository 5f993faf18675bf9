"""What part each condition plays in a study."""

from structlift.study.conditions import SHARED
from structlift.study.summary import Outcome, Summary


def contenders(summary: Summary) -> dict[str, Outcome]:
    """The study's own conditions, less the controls."""
    return {name: outcome for name, outcome in summary.main.items() if not outcome.condition.is_control}


def by_structure(summary: Summary) -> dict[str, dict[str, Outcome]]:
    """For each structure, the study's own conditions that lay it, and no other, over the shared text."""
    found: dict[str, dict[str, Outcome]] = {}
    for name, outcome in contenders(summary).items():
        used = set(filter(None, (outcome.condition.outline, outcome.condition.links)))
        if len(used) == 1 and outcome.condition.text == SHARED and not outcome.condition.parser:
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
