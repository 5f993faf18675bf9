"""`run`, `ablate`, `demo` and `report`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from structlift.bundled import bundled
from structlift.cli.common import AllowCode, Endpoint, Json, Model, Scheduler, print_json, progress, say
from structlift.errors import StructliftError

if TYPE_CHECKING:
    from structlift.study.estimate import CostEstimate
    from structlift.study.summary import Summary

GATE_FAILED = 3

NAMED_STUDY = typer.Argument(metavar="STUDY", help="The study file.", show_default=False)
_SAMPLE_STUDY = typer.Option(default_factory=lambda: bundled("configs", "demo.yaml"), hidden=True)

Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder. [default: runs/NAME-N]")]
Answerer = Annotated[
    str | None, typer.Option(metavar="none|embedded", help="`none` measures retrieval alone, with no model.")
]
Limit = Annotated[int | None, typer.Option(metavar="N", min=1, help="Ask a seeded sample of N questions.")]
Concurrency = Annotated[int | None, typer.Option(metavar="N", min=1, help="Requests in flight at once.")]
Cache = Annotated[Path | None, typer.Option(metavar="FILE", help="The reply cache. [default: in your cache folder]")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Count requests, tokens and cost; ask nothing.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a different run in DIR.")]
FailBelow = Annotated[
    list[str] | None,
    typer.Option(metavar="[CONDITION=]SHARE", help="Exit with 3 if accuracy (or recall, with no answerer) is lower."),
]
Against = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Exit with 3 if a condition does worse than in this earlier run.")
]
Tolerance = Annotated[float, typer.Option(metavar="SHARE", min=0, help="The fall that --against allows.")]


def _study_command(
    name: str, description: str, *, is_sample: bool = False, ablating: bool = False
) -> Callable[..., None]:
    """The three commands that run a study take the same options."""
    which = _SAMPLE_STUDY if is_sample else NAMED_STUDY

    def command(
        study: Path = which,
        out: Out = None,
        endpoint: Endpoint = None,
        model: Model = None,
        answerer: Answerer = None,
        limit: Limit = None,
        concurrency: Concurrency = None,
        cache: Cache = None,
        dry_run: DryRun = False,
        force: Force = False,
        scheduler: Scheduler = None,
        fail_below: FailBelow = None,
        against: Against = None,
        tolerance: Tolerance = 0.0,
        allow_code: AllowCode = False,
        json: Json = False,
    ) -> None:
        from structlift.api import estimate_study, run_study
        from structlift.study import gates
        from structlift.study.ablation import with_default_ablation
        from structlift.study.folder import StoredRun, free_folder
        from structlift.study.run_comparison import compare_runs
        from structlift.study.runner import Options
        from structlift.study.settings import load_study

        settings = load_study(study).answered_by(answerer, endpoint, model)
        settings = with_default_ablation(settings) if ablating else settings.model_copy(update={"ablation": None})
        if not allow_code:
            settings.refuse_code()
        thresholds = [gates.Threshold.parse(text) for text in fail_below or ()]
        earlier = StoredRun(against) if against else None
        if against and out and against.resolve() == out.resolve():
            raise StructliftError("--against and --out name the same folder.")
        folder = out or free_folder(study.stem)
        with _saying_how_to_resume(), progress("Working") as advance:
            gated = bool(thresholds or earlier)
            options = Options(cache, concurrency, scheduler, gated=gated, say=say, progress=lambda _, *n: advance(*n))
            if dry_run:
                _show_estimate(estimate_study(settings, folder, limit, options), json)
                return
            result = run_study(settings, folder, limit, options, force, study.stem)

        summary, usage = result.summary, result.usage
        print_json(result.as_json()) if json else _show(summary, is_sample)
        if summary.headline == "accuracy":
            say(f"Requests: {usage.requests:,} made, {usage.cache_hits:,} answered from the cache.")
        say(f"Report: {result.folder / 'report.html'}")
        _explain_failures(summary)
        failures = [*gates.incomplete(summary), *gates.below_thresholds(summary, thresholds)] if gated else []
        if earlier:
            comparison = compare_runs(earlier, StoredRun(result.folder), summary.headline)
            for difference in comparison.settings:
                say(f"Differs from {against}: {difference}")
            failures += gates.below_earlier(comparison, tolerance)
        for failure in failures:
            say(f"Failed: {failure}")
        if failures:
            raise typer.Exit(GATE_FAILED)
        _require_scores(summary)

    command.__name__, command.__doc__ = name, description
    return command


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.", show_default=False)],
    json: Json = False,
) -> None:
    """Rebuild a run's report and tables from its rows."""
    from structlift.api import rebuild_reports

    summary = rebuild_reports(folder)
    print_json(summary.as_json()) if json else _show(summary)
    say(f"Report: {folder / 'report.html'}")


@contextmanager
def _saying_how_to_resume() -> Iterator[None]:
    resume = "Replies so far are cached and any earlier run is intact; the same command goes on from here."
    try:
        yield
    except KeyboardInterrupt:
        say(f"Interrupted. {resume}")
        raise
    except OSError as error:
        raise StructliftError(f"{error}. {resume}") from None


def _show(summary: "Summary", is_sample: bool = False) -> None:
    from structlift.report.demo import print_demo
    from structlift.report.terminal import print_summary

    print_demo(summary) if is_sample else print_summary(summary)


def _show_estimate(plan: "CostEstimate", json: bool) -> None:
    if json:
        print_json(plan)
        return
    cost = "unknown: set `prompt_price` and `completion_price`" if plan.cost is None else f"at most {plan.cost:,.4f}"
    if plan.likely_cost is not None:
        cost = f"about {plan.likely_cost:,.4f}, and {cost}"
    if (plan.cost_if_model_changed or 0) > (plan.cost or 0):
        cost += f", or {plan.cost_if_model_changed:,.4f} if the model has changed since its replies were cached"
    print(f"Prompts:     {plan.prompts:,} ({plan.questions:,} questions, {len(plan.conditions)} conditions)")
    print(f"Cache hits:  {plan.cache_hits:,}")
    print(f"Answers:     {plan.requests:,} requests, of about {plan.prompt_tokens:,} tokens; a prompt is asked once")
    print(f"Requests:    at most {plan.most_requests:,}, with the judge and checks of the server")
    print(f"Tokens:      at most {plan.most_prompt_tokens:,} in and {plan.most_completion_tokens:,} out")
    print(f"Cost:        {cost}")
    if plan.not_counted:
        print(f"Not counted: {', '.join(plan.not_counted)}")


def _explain_failures(summary: "Summary") -> None:
    for status, detail in summary.failure_details.items():
        say(f"{status.replace('_', ' ').capitalize()}: {detail}")


def _require_scores(summary: "Summary") -> None:
    outcomes = summary.conditions.values()
    if all(outcome.value(summary.headline) is None for outcome in outcomes):
        needs = "with no answerer, questions need `evidence`, `pages` that some text marks, or an `answer` to look for"
        raise StructliftError(f"Nothing was scored: {'see above' if summary.failure_details else needs}.")
    if summary.headline == "accuracy" and all(o.scored == sum(o.no_answer.values()) for o in outcomes):
        raise StructliftError("The model answered nothing: see above.")


run = _study_command("run", "Run a study: QA accuracy and evidence recall under each structure condition.")
ablate = _study_command("ablate", "Run a study with its damage curves, repair ranking and sweeps.", ablating=True)
demo = _study_command("demo", "Run the bundled sample study.", is_sample=True)
