"""A run's report.html."""

from collections.abc import Iterator

import orjson

from structlift.report import tables
from structlift.report.page import breakdowns, curves
from structlift.report.page.base import recipe_table, render_page
from structlift.report.page.charts import Bars, Forest
from structlift.report.page.outlines import compare_outlines
from structlift.report.page.questions import embed_questions
from structlift.report.roles import contenders, swept_settings
from structlift.report.table import change, percent
from structlift.report.verdict import verdict
from structlift.study.blame import CAUSES
from structlift.study.conditions import BASELINE
from structlift.study.folder import StoredRun
from structlift.study.inputs import listed
from structlift.study.summary import Summary

_MOST_TAGS = 20


def run_page(run: StoredRun, summary: Summary) -> bytes:
    headline, measures, main = summary.headline, tables.measured(summary), summary.main
    questions = embed_questions(run, summary)
    outlines, all_outlines = compare_outlines(run, summary.reference) if summary.reference else ([], True)
    tags = [tag for tag, values in summary.by_tag.items() if len(values) > 1]
    blamed = contenders(summary)
    causes: dict[str, str] = {
        cause: wording for cause, wording in CAUSES.items() if any(cause in o.blame for o in blamed.values())
    }
    names = {"conditions": list(main), "causes": causes, "tags": tags, "answered": headline == "accuracy"}
    names["controls"] = [name not in blamed for name in main]
    data = {"names": orjson.dumps(names), "outlines": orjson.dumps(outlines)}
    data |= {"index": questions.index, "details": questions.details}
    repairs = {name: change(outcome.lift[headline]) for name, outcome in tables.repairs(summary, headline).items()}
    settings = swept_settings(summary)
    return render_page(
        "run.html",
        ["elements.js", "outlines.js", "questions.js"],
        {f"{name}-data": content for name, content in data.items()},
        summary=summary,
        listed=listed,
        measure=tables.MEASURE_NAMES[headline],
        verdict=verdict(summary),
        forests=list(filter(None, _forests(summary))),
        conditions=tables.with_structure_scores(tables.conditions_table(summary, headline), main),
        other_conditions=[tables.conditions_table(summary, other) for other in measures if other != headline],
        scores=tables.structure_table(summary),
        stats=breakdowns.stats_table(summary),
        blame=Bars(causes, {name: outcome.blame for name, outcome in blamed.items()}),
        blame_table=breakdowns.blame_table(summary),
        by_tag=[breakdowns.slice_table(summary, tag, summary.by_tag[tag]) for tag in tags[:_MOST_TAGS]],
        more_tags=tags[_MOST_TAGS:],
        by_document=breakdowns.slice_table(summary, "document", summary.by_document),
        damage_plots=[plot for measure in measures for plot in curves.damage_plots(summary, measure)],
        damage=tables.damage_table(summary, headline),
        repair_forest=Forest.of(f"Gain in {tables.MEASURE_NAMES[headline]}, points", repairs, 0),
        repair=tables.repair_table(summary, headline),
        sweep_plots=list(
            filter(None, (curves.sweep_plot(summary, m, setting) for m in measures for setting in settings))
        ),
        sweeps=tables.sweep_tables(summary, headline),
        outlines=outlines,
        all_outlines=all_outlines,
        questions=questions,
        recipe_line=tables.recipe_line(summary),
        recipe=recipe_table(summary.recipe),
    )


def _forests(summary: Summary) -> Iterator[Forest | None]:
    measure, main = summary.headline, summary.main
    levels = {name: percent(outcome.value(measure), outcome.intervals[measure]) for name, outcome in main.items()}
    yield Forest.of(f"{tables.MEASURE_NAMES[measure].capitalize()}, %", levels, main[BASELINE].value(measure))
    yield Forest.of(f"Lift over {BASELINE}, points", {name: change(o.lift[measure]) for name, o in main.items()}, 0)
