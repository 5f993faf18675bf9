"""What a run shows, in plain words. Nothing is claimed of a difference whose interval includes zero."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import cast

from structlift.report import caveats
from structlift.report.phrases import amount, compared, joined, settling, undecided
from structlift.report.roles import ablated, by_structure, contenders
from structlift.report.table import points
from structlift.report.tables import MEASURE_NAMES, repairs
from structlift.study.blame import CAUSES
from structlift.study.conditions import BASELINE, Facet
from structlift.study.statistics import Difference
from structlift.study.summary import Measure, Outcome, Summary


def verdict(summary: Summary) -> list[str]:
    """The main finding comes first, unless the run is incomplete."""
    findings = [*_choice(summary), *_reference(summary), *_structures(summary), *_pipelines(summary), *_losses(summary)]
    return [
        *caveats.incompleteness(summary),
        *(findings or [_baseline_alone(summary)]),
        *caveats.lacking_documents(summary),
        *_main_cause(summary),
        *_worth_repairing(summary),
        *_worst_damage(summary),
        *caveats.answers_and_grading(summary),
        *caveats.limits(summary),
        caveats.provenance(summary),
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
    detail = compared(name, lift, BASELINE)
    if lift.significant:
        yield f"The {subject} {'lifts' if lift.value > 0 else 'lowers'} {measure}: {detail}."
    else:
        yield f"Whether the {subject} lifts {measure} {undecided(lift)}: {detail}.{settling(lift)}"


def _structures(summary: Summary) -> Iterator[str]:
    """Each source is judged by its best condition. Significant losses are told together, later."""
    measure, open_lifts = summary.headline, dict[str, Difference]()
    for source, outcomes in by_structure(summary).items():
        lifts = _lifts(outcomes, measure)
        if source == summary.reference or not lifts:
            continue
        name = _best(lifts)
        lift, share, gap = lifts[name], outcomes[name].share_recovered[measure], outcomes[name].gap[measure]
        told = []
        if lift.significant and lift.value > 0:
            told.append(f"The structure of {source} lifts {MEASURE_NAMES[measure]}: {compared(name, lift, BASELINE)}.")
            told += [f"That is {share:.0%} of the reference's lift."] if share is not None else []
        elif not lift.significant and share is not None and share > 0:
            told.append(f"{source} seems to deliver {share:.0%} of the reference's lift, but its own lift")
            told.append(f"{undecided(lift)}: {compared(name, lift, BASELINE)}.")
        elif not lift.significant:
            open_lifts[name] = lift
        if gap and gap.significant:
            told.append(f"{compared(name, gap, outcomes[name].reference or '')}.")
        if told:
            yield " ".join(told)
    if open_lifts:
        listing = joined(f"{name} ({points(lift.value)})" for name, lift in open_lifts.items())
        lift = open_lifts[best := _best(open_lifts)]
        advice = settling(lift, "it" if len(open_lifts) == 1 else f"the lift of {best}")
        yield f"The lift in {MEASURE_NAMES[measure]} over {BASELINE} {undecided(lift)} for {listing}.{advice}"


def _losses(summary: Summary) -> Iterator[str]:
    lifts = _lifts(contenders(summary), summary.headline)
    losses = [compared(name, lift, BASELINE) for name, lift in lifts.items() if lift.significant and lift.value < 0]
    if losses:
        kind = "A significant loss" if len(losses) == 1 else "Significant losses"
        yield f"{kind} of {MEASURE_NAMES[summary.headline]}: {'; '.join(losses)}."


def _choice(summary: Summary) -> Iterator[str]:
    if summary.pick.parser is None:
        return
    (leader, result), *others = summary.parsers.items()
    outcome, measure = summary.conditions[result.condition], summary.headline
    level = f"With its own text and structure, {leader} reaches {outcome.value(measure):.1%} {MEASURE_NAMES[measure]}"
    leads = {name: other.behind for name, other in others if other.behind}
    if not leads:
        lift = outcome.lift[measure]
        yield f"{level}; {compared('it', lift, BASELINE) if lift else 'there is no other parser to compare'}."
    elif summary.pick.significant:
        yield f"Pick {leader}. {level}; {compared('it', next(iter(leads.values())), f'the next, {next(iter(leads))}')}."
    else:
        rivals = {name: lead for name, lead in leads.items() if not (lead.significant and lead.value > 0)} or leads
        rival, lead = next(iter(rivals.items()))
        told = [f"{leader} leads, but whether it beats {joined(rivals)} {undecided(lead)}."]
        told.append(f"{level}; {compared('it', lead, rival)}.{settling(lead, 'that lead')}")
        if beaten := [name for name in leads if name not in rivals]:
            told.append(f"{leader} is significantly above {joined(beaten)}.")
        if beaten := [name for name, other in rivals.items() if other.significant_here and other.value > 0]:
            told += [f"On exactly these documents it is significantly above {joined(beaten)}."] * (beaten != [rival])
        yield " ".join(told)


def _pipelines(summary: Summary) -> Iterator[str]:
    """Significant losses are told with the others."""
    theirs = {name: o for name, o in summary.main.items() if o.condition.mode in ("plain", "pipeline")}
    for name, lift in _lifts(theirs, summary.headline).items():
        detail = compared("it", lift, BASELINE)
        if not lift.significant:
            yield f"Whether {name} differs from {BASELINE} {undecided(lift)}: {detail}.{settling(lift)}"
        elif lift.value > 0:
            yield f"{name} beats {BASELINE}: {detail}."


def _main_cause(summary: Summary) -> Iterator[str]:
    blame = sum((Counter(o.blame) for o in contenders(summary).values()), Counter[str]())
    what = "wrong answers" if summary.headline == "accuracy" else "misses"
    unknown = blame.pop("no_evidence", 0)
    if blame:
        most, total = max(blame.values()), blame.total() + unknown
        causes = [f'"{wording}"' for cause, wording in CAUSES.items() if blame[cause] == most]
        opening = f"The main {'cause' if len(causes) == 1 else 'causes'} of {what}, over all conditions"
        rest = f" For {unknown:,} the question gives no evidence, so the cause is unknown." if unknown else ""
        yield f"{opening}: {joined(causes)} ({most:,} of {total:,}{' each' * (len(causes) > 1)}).{rest}"
    elif unknown:
        yield f"The cause of {what} is unknown, because their questions give no evidence."


def _worth_repairing(summary: Summary) -> Iterator[str]:
    steps = repairs(summary, summary.headline)
    gains = _lifts(steps, summary.headline)
    if not gains:
        return
    gain = gains[_best(gains)]
    tied = [cast(Facet, steps[other].facet) for other in gains if abs(gains[other].value - gain.value) < 1e-9]
    parts = joined(f"the {facet.step} of {facet.series}" for facet in tied)
    detail = f"{parts}, {'equally ' * (len(tied) > 1)}at {amount(gain)}"
    if gain.value <= 0:
        yield f"No repair of one part raised {MEASURE_NAMES[summary.headline]}."
    elif gain.significant:
        yield f"Most worth repairing: {detail}."
    else:
        yield f"What is most worth repairing {undecided(gain)}. The largest gain is from {detail}.{settling(gain)}"


def _worst_damage(summary: Summary) -> Iterator[str]:
    steps = {
        f"{kind} at a rate of {100 * float(rate):g}%": outcome
        for kind, rates in ablated(summary, "damage").items()
        for rate, outcome in rates.items()
    }
    changes = _lifts(steps, summary.headline)
    measure, least = MEASURE_NAMES[summary.headline], min((change.value for change in changes.values()), default=0)
    if least < -1e-9:
        worst = [name for name, change in changes.items() if change.value < least + 1e-9]
        loss = changes[worst[0]]
        doubt = "" if all(changes[name].significant for name in worst) else " That is not significant."
        yield f"The damage that costs most is {joined(worst)}{', equally' * (len(worst) > 1)}: {amount(loss)}.{doubt}"
    elif changes:
        yield f"No kind of damage lowered {measure}."


def _lifts(outcomes: Mapping[str, Outcome], measure: Measure) -> dict[str, Difference]:
    return {name: lift for name, outcome in outcomes.items() if (lift := outcome.lift[measure])}


def _best(lifts: Mapping[str, Difference]) -> str:
    """A significant gain goes before a larger one that may be chance."""
    return max(lifts, key=lambda name: (lifts[name].significant and lifts[name].value > 0, lifts[name].value))
