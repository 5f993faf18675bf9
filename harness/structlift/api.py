"""Running a study from Python; the command line calls the same functions."""

import sys
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from structlift.llm import Usage
from structlift.parsing import Parsed, parse_documents
from structlift.parsing.settings import ParserSettings
from structlift.readers import catalogue
from structlift.report.files import report_files
from structlift.retrieval.packing import render
from structlift.study.estimate import CostEstimate, estimate
from structlift.study.folder import StoredRun, free_folder, unfinished_run_id, writing_run
from structlift.study.inputs import select_cases, with_parsed
from structlift.study.recipe import make_recipe
from structlift.study.runner import Options, Runner
from structlift.study.settings import Study, load_study
from structlift.study.summary import Outcome, Summary, summarise
from structlift.validation import validate
from structlift.writing.files import write_atomically

if TYPE_CHECKING:
    import pandas as pd

Location = str | PathLike[str]


@dataclass(frozen=True)
class Result:
    """A finished run. `usage` counts what this call asked of all its models."""

    folder: Path
    summary: Summary
    usage: Usage

    @property
    def conditions(self) -> dict[str, Outcome]:
        return self.summary.conditions

    @cached_property
    def rows(self) -> "pd.DataFrame":
        """A row per question and condition, with each context as the model saw it."""
        import pandas as pd

        run = StoredRun(self.folder)
        texts = dict(run.texts())

        def spelled(row: dict[str, Any]) -> dict[str, Any]:
            return row | {"context": render((texts.get(None) or texts[row["doc"]])[row["text"]], row["context"])}

        return pd.DataFrame(map(spelled, run.rows()))

    def as_json(self) -> dict[str, Any]:
        return self.summary.as_json() | {"folder": str(self.folder), "usage": asdict(self.usage)}


def run(
    study: Location | Mapping[str, Any],
    out: Location | None = None,
    *,
    answerer: str | None = None,
    endpoint: str | None = None,
    model: str | None = None,
    limit: int | None = None,
    concurrency: int | None = None,
    cache: Location | None = None,
    scheduler: str | None = None,
    force: bool = False,
    allow_code: bool = False,
) -> Result:
    """Run a study file, or a mapping of the same settings. The arguments are the command line's options."""
    if isinstance(study, Mapping):
        settings, name = validate(Study, study, "the study"), "study"
    else:
        settings, name = load_study(Path(study)), Path(study).stem
        if not allow_code:
            settings.refuse_code()
    options = Options(Path(cache) if cache else None, concurrency, scheduler, say=partial(print, file=sys.stderr))
    settings = settings.answered_by(answerer, endpoint, model).model_copy(update={"ablation": None})
    return run_study(settings, Path(out) if out else free_folder(name), limit, options, force, name)


def run_study(
    study: Study, folder: Path, limit: int | None, options: Options, overwrite: bool, name: str = "study"
) -> Result:
    cases = with_parsed(study, select_cases(study, limit, options.say), partial(_parse, options))
    with writing_run(folder, make_recipe(study, cases, limit), overwrite) as writer:
        with Runner(study, cases, replace(options, run_id=writer.run_id)) as runner:
            runner.write(writer)
        if kept := writer.finish(name, runner.conditions, overwrite):
            options.say(f"The earlier run in {folder} had other answers; it is kept in {kept}.")
        summary = rebuild_reports(folder)
    usages = (astuple(model.usage) for model in runner.models.values())
    return Result(folder, summary, Usage(*map(sum, zip(*usages, strict=True))))


def estimate_study(study: Study, folder: Path, limit: int | None, options: Options) -> CostEstimate:
    cases = with_parsed(study, select_cases(study, limit, options.say), _stand_in)
    run_id = unfinished_run_id(folder, make_recipe(study, cases, limit))
    with Runner(study, cases, replace(options, offline=True, run_id=run_id)) as runner:
        return estimate(study, runner)


def rebuild_reports(folder: Path) -> Summary:
    stored = StoredRun(folder)
    summary = summarise(stored)
    for name, content in report_files(stored, summary).items():
        write_atomically(folder / name, content)
    return summary


def _parse(options: Options, parser: ParserSettings, sources: Mapping[str, Path]) -> Mapping[str, Parsed]:
    return parse_documents(parser, sources, scheduler=options.scheduler, progress=partial(options.progress, "Parsing"))


def _stand_in(parser: ParserSettings, sources: Mapping[str, Path]) -> Mapping[str, Parsed]:
    """A dry run starts no parser. Where there is no output yet, the document's own text stands in for it."""
    kept = parse_documents(parser, sources, offline=True)
    return {id: kept.get(id) or Parsed(next(iter(catalogue(path).values()))) for id, path in sources.items()}
