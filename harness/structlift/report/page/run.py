"""A run's report.html."""

from collections.abc import Mapping
from dataclasses import replace

import orjson

from structlift.report import caveats, glossary, tables
from structlift.report.page import ablations, breakdowns
from structlift.report.page.base import recipe_table, render_page
from structlift.report.page.charts import Bars, Forest, Name
from structlift.report.page.comparing import comparison_link, described_conditions, known_differences
from structlift.report.page.outlines import compare_outlines
from structlift.report.page.questions import embed_questions
from structlift.report.roles import contenders, swept_settings
from structlift.report.table import Cell, change
from structlift.report.verdict import verdict
from structlift.study.blame import CAUSES
from structlift.study.conditions import BASELINE
from structlift.study.folder import StoredRun
from structlift.study.inputs import listed
from structlift.study.needs import NEEDS
from structlift.study.summary import Summary

_MOST_TAGS = 20
_SCRIPTS = ("elements.js", "address.js", "outlines.js", "contexts.js", "questions.js")


def run_page(run: StoredRun, summary: Summary) -> bytes:
    questions = embed_questions(run, summary)
    outlines, all_outlines = compare_outlines(run, summary.reference) if summary.reference else ([], True)
    tags = [tag for tag, values in summary.by_tag.items() if len(values) > 1]
    names = {
        "measure": summary.headline,
        "conditions": described_conditions(summary),
        "differences": known_differences(summary),
        "causes": _causes(summary),
        "needs": {need: NEEDS[need] for need in summary.by_need},
        "tags": tags,
    }
    data = {"names": orjson.dumps(names), "outlines": orjson.dumps(outlines)}
    data |= {"index": questions.index, "details": questions.details}
    return render_page(
        "run.html",
        _SCRIPTS,
        {f"{name}-data": content for name, content in data.items()},
        summary=summary,
        listed=listed,
        measure=tables.MEASURE_NAMES[summary.headline],
        **_decision(summary),
        **_conditions(summary),
        **_ablations(summary),
        questions=questions,
        outlines=outlines,
        all_outlines=all_outlines,
        scores=tables.structure_table(summary),
        stats=breakdowns.stats_table(summary),
        by_tag=[breakdowns.slice_table(summary, tag, summary.by_tag[tag]) for tag in tags[:_MOST_TAGS]],
        more_tags=tags[_MOST_TAGS:],
        by_document=breakdowns.slice_table(summary, "document", summary.by_document),
        recipe_line=tables.recipe_line(summary),
        recipe=recipe_table(summary.recipe),
    )


def _decision(summary: Summary) -> dict[str, object]:
    """Warnings bear on which parser to pick, so they stand beside it. Notes come last."""
    warnings = [*caveats.incompleteness(summary), *caveats.lacking_documents(summary)]
    notes = [*caveats.answers_and_grading(summary), *caveats.limits(summary), caveats.provenance(summary)]
    parsers = [summary.conditions[result.condition].condition for result in summary.parsers.values()]
    # The leader is set against the next, and the others against the leader.
    rivals = [parsers[1].name, *[parsers[0].name] * (len(parsers) - 1)] if parsers[1:] else [BASELINE] * len(parsers)
    return {
        "findings": [statement for statement in verdict(summary) if statement not in (*warnings, *notes)],
        "warnings": warnings,
        "notes": notes,
        "measure_meanings": {
            m: glossary.measure_meaning(summary, m) for m in (summary.headline, *tables.measured(summary))
        },
        "terms": list(glossary.terms(summary)),
        "parsers": tables.parsers_table(summary),
        "parser_names": {
            c.parser: Name(link=comparison_link(c, rival)) for c, rival in zip(parsers, rivals, strict=True)
        },
    }


def _conditions(summary: Summary) -> dict[str, object]:
    headline, main = summary.headline, summary.main
    names = {
        name: Name(meaning=glossary.condition_meaning(summary, o.condition), link=comparison_link(o.condition))
        for name, o in main.items()
    }
    lifts = {name: change(outcome.lift[headline]) for name, outcome in main.items()}
    lifts[BASELINE] = Cell(caveat=tables.level(main[BASELINE], headline).caveat)
    title = f"Lift in {tables.MEASURE_NAMES[headline]} over {BASELINE}, points"
    blame = {name: outcome.blame for name, outcome in contenders(summary).items()}
    return {
        "lifts": Forest.of_changes(title, lifts, names),
        "conditions": tables.with_structure_scores(tables.conditions_table(summary, headline), main),
        "other_conditions": [
            replace(
                tables.conditions_table(summary, other), title=f"The same, measured by {tables.MEASURE_NAMES[other]}"
            )
            for other in tables.measured(summary)
            if other != headline
        ],
        "needs": tables.needs_table(summary),
        "blame": Bars(
            {c: told for c, told in _causes(summary).items() if any(c in of for of in blame.values())}, blame
        ),
        "blame_table": breakdowns.blame_table(summary),
    }


def _ablations(summary: Summary) -> dict[str, object]:
    headline = summary.headline
    return {
        "damage_ranking": ablations.ranking(summary, tables.worst_damage(summary, headline)),
        "damage_plots": ablations.damage_plots(summary),
        "damage_tables": [tables.damage_table(summary, measure) for measure in tables.measured(summary)],
        "repair_ranking": ablations.ranking(summary, tables.repairs(summary, headline)),
        "repair": tables.repair_table(summary, headline),
        "sweeps": [
            (forests, tables.sweep_table(summary, headline, setting))
            for setting in swept_settings(summary)
            if (forests := ablations.sweep_forests(summary, setting))
        ],
    }


def _causes(summary: Summary) -> Mapping[str, str]:
    found = {cause for outcome in summary.conditions.values() for cause in outcome.blame}
    return {cause: wording for cause, wording in CAUSES.items() if cause in found}
