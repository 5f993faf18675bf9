"""The sample study in the terminal, for someone who has just met the tool."""

from rich.text import Text

from structlift.report.layout import prose, show, titled
from structlift.report.phrases import undecided
from structlift.report.table import Column, Table, counted, percent, points, words
from structlift.report.tables import MEASURE_NAMES, measured
from structlift.study.conditions import BASELINE
from structlift.study.folder import StoredCondition
from structlift.study.summary import Summary

_NEXT = (
    ("structlift init pdfs/ questions.jsonl", "set up a study of your own documents"),
    ("structlift run study.yaml", "run it, and see which parser to pick"),
)


def print_demo(summary: Summary) -> None:
    outcomes, measure = summary.main, summary.headline
    size = f"{counted(summary.questions, 'question')} on {summary.documents} made-up documents"
    columns = [
        *(
            Column(f"{MEASURE_NAMES[each].capitalize()} %", [percent(o.value(each)) for o in outcomes.values()])
            for each in measured(summary)[:2]
        ),
        words("Searches", (_described(outcome.condition) for outcome in outcomes.values())),
    ]
    lines = [*titled(Table.of(size, words("Condition", outcomes), columns)), Text()]
    lifts = {name: lift for name, o in outcomes.items() if (lift := o.lift[measure]) and _structure_of(o.condition)}
    if summary.incomplete:
        lines += prose("Some questions could not be asked, so these figures are incomplete.")
    if lifts:
        lift = lifts[best := max(lifts, key=lambda name: lifts[name].value)]
        chance = "That is significant." if lift.significant else f"On so small a sample that {undecided(lift)}."
        found = f"{MEASURE_NAMES[measure]} by {points(lift.value)} points against {BASELINE}"
        lines += prose(f"Here the best use of structure, {best}, changed {found}. {chance}")
        lines += prose("A firm answer takes your own documents: a few dozen, with a few questions on each.")
    width = max(len(command) for command, _ in _NEXT)
    show([*lines, Text(), Text("Next", "bold"), *(Text(f"  {command:{width}}  # {does}") for command, does in _NEXT)])


def _structure_of(condition: StoredCondition) -> str | None:
    return condition.outline or condition.links


def _described(condition: StoredCondition) -> str:
    if condition.mode == "plain":
        return "LangChain chunks with rank-bm25"
    uses = " and ".join(
        name for name, used in (("headings", condition.outline), ("table links", condition.links)) if used
    )
    if not uses:
        return "chunks with no structure: the baseline"
    return f"{uses}, {'as recovered by rules' if _structure_of(condition) == 'rules' else 'as labelled'}"
