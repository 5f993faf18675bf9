"""What a run shows, in plain words. Nothing is claimed of a difference whose interval includes zero."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from structlift.report.roles import ablated, by_structure, contenders
from structlift.report.table import counted, points
from structlift.report.tables import MEASURE_NAMES, repairs
from structlift.study.blame import CAUSES
from structlift.study.conditions import BASELINE, Facet
from structlift.study.statistics import Difference
from structlift.study.summary import Measure, Outcome, Summary

_MOST_DOCUMENTS_WORTH_ADDING = 10_000
_LABELLERS = {
    "people": "people",
    "author": "the documents' authors",
    "model": "a model",
    "parser": "a parser",
    "unstated": "an unstated source",
}


def verdict(summary: Summary) -> list[str]:
    """The main finding comes first."""
    findings = [*_reference(summary), *_parsers(summary), *_losses(summary), *_choice(summary)]
    return [
        *(findings or [_baseline_alone(summary)]),
        *_main_cause(summary),
        *_worth_repairing(summary),
        *_worst_damage(summary),
        *_limits(summary),
        *_failures(summary),
        " ".join([*_reference_labellers(summary), _question_labellers(summary)]),
    ]


def _baseline_alone(summary: Summary) -> str:
    value = summary.main[BASELINE].value(summary.headline)
    if value is None:
        return f"Nothing was scored under {BASELINE}, so there is no verdict on structure."
    measure = MEASURE_NAMES[summary.headline]
    return (
        f"{BASELINE} reaches {value:.1%} {measure}. No structure was scored alone on the same text to compare with it."
    )


def _reference(summary: Summary) -> Iterator[str]:
    lifts = _lifts(by_structure(summary).get(summary.reference or "", {}), summary.headline)
    if not lifts:
        return
    name, measure = _best(lifts), MEASURE_NAMES[summary.headline]
    lift = lifts[name]
    subject = "reference structure" + f" ({summary.reference})" * (summary.reference != "reference")
    detail = _compared(name, lift, BASELINE)
    if lift.significant:
        yield f"The {subject} {'lifts' if lift.value > 0 else 'lowers'} {measure}: {detail}."
    else:
        yield f"Whether the {subject} lifts {measure} {_undecided(lift)}: {detail}.{_settling(lift)}"


def _parsers(summary: Summary) -> Iterator[str]:
    """Each source is judged by its best condition. Significant losses are told together, later."""
    measure, undecided = summary.headline, dict[str, Difference]()
    for source, outcomes in by_structure(summary).items():
        lifts = _lifts(outcomes, measure)
        if source == summary.reference or not lifts:
            continue
        name = _best(lifts)
        lift, share, gap = lifts[name], outcomes[name].share_recovered[measure], outcomes[name].gap[measure]
        told = []
        if lift.significant and lift.value > 0:
            told.append(f"{source} lifts {MEASURE_NAMES[measure]}: {_compared(name, lift, BASELINE)}.")
            told += [f"That is {share:.0%} of the reference's lift."] if share is not None else []
        elif not lift.significant and share is not None and share > 0:
            told.append(f"{source} seems to deliver {share:.0%} of the reference's lift, but its own lift")
            told.append(f"{_undecided(lift)}: {_compared(name, lift, BASELINE)}.")
        elif not lift.significant:
            undecided[name] = lift
        if gap and gap.significant:
            told.append(f"{_compared(name, gap, outcomes[name].reference or '')}.")
        if told:
            yield " ".join(told)
    if undecided:
        listing = _joined(f"{name} ({points(lift.value)})" for name, lift in undecided.items())
        lift = undecided[best := _best(undecided)]
        settling = _settling(lift, "it" if len(undecided) == 1 else best)
        yield f"The lift in {MEASURE_NAMES[measure]} over {BASELINE} {_undecided(lift)} for {listing}.{settling}"


def _losses(summary: Summary) -> Iterator[str]:
    lifts = _lifts(contenders(summary), summary.headline)
    losses = [_compared(name, lift, BASELINE) for name, lift in lifts.items() if lift.significant and lift.value < 0]
    if losses:
        kind = "A significant loss" if len(losses) == 1 else "Significant losses"
        yield f"{kind} of {MEASURE_NAMES[summary.headline]}: {'; '.join(losses)}."


def _choice(summary: Summary) -> Iterator[str]:
    if not (contest := summary.contest):
        return
    lead, lift = contest.difference, summary.main[contest.leader].lift[summary.headline]
    detail = _compared(contest.leader, lead, contest.runner_up)
    if not (lead.significant and lead.value > 0):
        yield f"Which parser to pick {_undecided(lead)}: {detail}.{_settling(lead)}"
    elif lift and lift.significant and lift.value > 0:
        yield f"Pick {contest.leader}, the best without the reference: {detail}."
    else:
        yield f"Of the parsers, pick {contest.leader}: {detail}. It has not been shown to beat {BASELINE}."


def _main_cause(summary: Summary) -> Iterator[str]:
    blame = sum((Counter(o.blame) for o in contenders(summary).values()), Counter[str]())
    what = "wrong answers" if summary.headline == "accuracy" else "missed evidence"
    unknown = blame.pop("no_evidence", 0)
    if blame:
        most, total = max(blame.values()), blame.total() + unknown
        causes = [f'"{wording}"' for cause, wording in CAUSES.items() if blame[cause] == most]
        opening = f"The main {'cause' if len(causes) == 1 else 'causes'} of {what}, over all conditions"
        rest = f" For {unknown:,} the question gives no evidence, so the cause is unknown." if unknown else ""
        yield f"{opening}: {_joined(causes)} ({most:,} of {total:,}{' each' * (len(causes) > 1)}).{rest}"
    elif unknown:
        yield f"The cause of {what} is unknown, because their questions give no evidence."


def _worth_repairing(summary: Summary) -> Iterator[str]:
    steps = repairs(summary, summary.headline)
    gains = _lifts(steps, summary.headline)
    if not gains:
        return
    gain = gains[name := _best(gains)]
    facet = cast(Facet, steps[name].facet)
    detail = f"the {facet.step} of {facet.series}, at {_amount(gain)}"
    if gain.value <= 0:
        yield f"No repair of one part raised {MEASURE_NAMES[summary.headline]}."
    elif gain.significant:
        yield f"Most worth repairing: {detail}."
    else:
        yield f"What is most worth repairing {_undecided(gain)}. The largest gain is from {detail}.{_settling(gain)}"


def _worst_damage(summary: Summary) -> Iterator[str]:
    steps = {
        f"{kind} at a rate of {100 * float(rate):g}%": outcome
        for kind, rates in ablated(summary, "damage").items()
        for rate, outcome in rates.items()
    }
    changes = _lifts(steps, summary.headline)
    if losses := {name: change for name, change in changes.items() if change.significant and change.value < 0}:
        worst = min(losses, key=lambda name: losses[name].value)
        yield f"The damage that clearly costs most is {worst}: {_amount(losses[worst])}."
    elif changes:
        yield f"No kind of damage clearly lowered {MEASURE_NAMES[summary.headline]}."


def _limits(summary: Summary) -> Iterator[str]:
    if summary.documents == 1:
        yield "All questions are on one document, so there are no intervals. Add documents before relying on this."
    if summary.headline != "accuracy":
        yield "No model answered: this run measures whether the evidence is retrieved, not whether answers are right."


def _failures(summary: Summary) -> Iterator[str]:
    failures = sum((Counter(outcome.failures) for outcome in summary.conditions.values()), Counter[str]())
    if failures:
        kinds = ", ".join(f"{status.replace('_', ' ')} {number:,}" for status, number in failures.most_common())
        rows = counted(summary.questions * len(summary.conditions), "row")
        yield (
            f"{failures.total():,} of {rows} failed ({kinds}). They count as neither right nor wrong, "
            "and each difference uses only the questions scored on both sides."
        )


def _reference_labellers(summary: Summary) -> Iterator[str]:
    if summary.reference is None:
        yield "The study names no reference structure, so there is no gap to measure."
        return
    source = summary.structures[summary.reference]
    total = sum(source.labelled_by.values()) + len(source.missing)
    verified = source.labelled_by.get("people", 0)
    if verified == total:
        yield f"The reference is human-verified for {'its one document' if total == 1 else f'all {total:,} documents'}."
    elif source.labelled_by:
        extent = f"{verified:,} of {counted(total, 'document')}"
        yield f"The reference was labelled by {_labellers(source.labelled_by)}; people have verified {extent}."
    if source.missing:
        yield f"There is no reference for {counted(len(source.missing), 'document')}."


def _question_labellers(summary: Summary) -> str:
    if set(summary.questions_labelled_by) == {"unstated"}:
        return "The questions do not say who labelled them."
    return f"The questions were labelled by {_labellers(summary.questions_labelled_by)}."


def _labellers(counts: Mapping[str, int]) -> str:
    return _joined(_LABELLERS[who] + (f" ({number:,})" if len(counts) > 1 else "") for who, number in counts.items())


def _lifts(outcomes: Mapping[str, Outcome], measure: Measure) -> dict[str, Difference]:
    return {name: lift for name, outcome in outcomes.items() if (lift := outcome.lift[measure])}


def _best(lifts: Mapping[str, Difference]) -> str:
    """A significant gain goes before a larger one that may be chance."""
    return max(lifts, key=lambda name: (lifts[name].significant and lifts[name].value > 0, lifts[name].value))


def _compared(name: str, difference: Difference, other: str) -> str:
    size = points(difference.value)
    side = "above" if difference.value > 0 else "below"
    place = "level with" if size == "0.0" else f"{size[1:]} points {side}"
    return f"{name} is {place} {other}{_interval(difference)}"


def _amount(difference: Difference) -> str:
    return f"{points(difference.value)} points{_interval(difference)}"


def _interval(difference: Difference) -> str:
    return " (interval {} to {})".format(*map(points, difference.interval)) if difference.interval else ""


def _undecided(difference: Difference) -> str:
    return "is too close to call" if difference.interval else "cannot be told from one document"


def _settling(difference: Difference, what: str = "it") -> str:
    more = difference.more_documents
    if more is None:
        return ""
    if more > _MOST_DOCUMENTS_WORTH_ADDING:
        return f" Settling {what} would take over {_MOST_DOCUMENTS_WORTH_ADDING:,} more documents."
    return f" About {counted(more, 'more document')} like these would settle {what}."


def _joined(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
