"""`structlift draft-questions`: have a model write a study's questions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from structlift.cli.common import Endpoint, Json, Model, print_json, progress, say
from structlift.cli.run import NAMED_STUDY, Cache, Concurrency, DryRun
from structlift.errors import InputError, StructliftError

if TYPE_CHECKING:
    from structlift.authoring.drafting.job import CostEstimate, Outcome


def draft_questions(
    study: Path = NAMED_STUDY,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The JSON Lines file to add to. [default: the study's]")
    ] = None,
    per_document: Annotated[int, typer.Option(metavar="N", min=1, max=1_000, help="Questions a document.")] = 10,
    documents: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Draft on a seeded sample of this many documents.")
    ] = None,
    endpoint: Endpoint = None,
    model: Model = None,
    concurrency: Concurrency = None,
    cache: Cache = None,
    dry_run: DryRun = False,
    json: Json = False,
) -> None:
    """Draft questions, with answers and evidence, on a study's documents. Run it again to resume."""
    from structlift.authoring.drafting.job import Job
    from structlift.authoring.question_file import is_bundled
    from structlift.study.settings import load_study

    settings = load_study(study)
    helped = settings.model_copy(update={"answerer": settings.helper_model, "assistant": None})
    if (helper := helped.answered_by(None, endpoint, model).helper_model) is None:
        raise StructliftError("Drafting needs an endpoint: give --endpoint and --model, or set `assistant:`.")
    if concurrency:
        helper = helper.model_copy(update={"concurrency": concurrency})
    file = (out or settings.questions).resolve()
    if is_bundled(file):
        raise InputError(file, "this is part of structlift; give --out FILE.jsonl")
    job = Job(settings, file, per_document, documents)
    if dry_run:
        plan = job.estimate(helper, cache)
        print_json(plan) if json else _show_estimate(plan)
        return
    with progress("Drafting") as advance:
        outcome = job.run(helper, cache, advance)
    print_json(outcome) if json else _show(outcome)
    for notice in outcome.notices:
        say(notice)
    for error in outcome.unreadable.values():
        say(f"Skipped {error}")
    for status, detail in outcome.failure_details.items():
        say(f"Requests that gave no reply ({status.replace('_', ' ')}): {outcome.failed[status]:,}. {detail}")
    if not outcome.drafted and (outcome.failed["failed"] or not outcome.already_drafted):
        raise StructliftError("No question was drafted.")
    if file != settings.questions:
        say(f"The study reads {settings.questions}. To use the drafts, point `questions:` at {file}.")
    say(f"The drafts are model-labelled. Verify them with: structlift review {study}")


def _show_estimate(plan: "CostEstimate") -> None:
    cost = "unknown: set `prompt_price` and `completion_price`" if plan.cost is None else f"at most {plan.cost:,.4f}"
    print(f"To draft:   {plan.questions:,} questions")
    print(f"Cache hits: {plan.cache_hits:,}")
    print(f"Requests:   {plan.requests:,} first drafts; at most {plan.most_requests:,} with checks and further tries")
    print(f"Tokens in:  about {plan.prompt_tokens:,} for first drafts; at most {plan.most_prompt_tokens:,} in all")
    print(f"Tokens out: at most {plan.most_completion_tokens:,}")
    print(f"Cost:       {cost}")


def _show(outcome: "Outcome") -> None:
    from structlift.authoring.drafting.drafter import REASONS
    from structlift.study.inputs import listed

    kinds = ", ".join(f"{kind} {count:,}" for kind, count in outcome.kinds.most_common())
    print(f"Drafted:  {outcome.drafted:,}{f' ({kinds})' if kinds else ''}, into {outcome.file}")
    if outcome.already_drafted:
        print(f"Earlier:  {outcome.already_drafted:,}, left as they were")
    print(f"Dropped:  {sum(outcome.dropped.values()):,}")
    for reason, count in outcome.dropped.items():
        if count:
            print(f"  {count:>6,}  {REASONS[reason]}")
    print(f"Requests: {outcome.requests:,} made, {outcome.failed.total():,} failed, {outcome.cache_hits:,} cached")
    if outcome.short:
        print(f"Lacking:  {listed(f'{count} on {doc}' for doc, count in outcome.short.items())}")
