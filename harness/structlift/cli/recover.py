"""`structlift recover`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from structlift.cli.common import Endpoint, Json, Model, Scheduler, print_json, progress, say
from structlift.errors import StructliftError


class Method(StrEnum):
    RULES = "rules"
    LLM = "llm"


def recover(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A document or a folder, in any known format.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the structure files.")],
    method: Annotated[
        Method, typer.Option(case_sensitive=False, help="By rule, or by a model at --endpoint.")
    ] = Method.RULES,
    endpoint: Endpoint = None,
    model: Model = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Allow replies this long, for a model that thinks first.")
    ] = None,
    api_key_env: Annotated[
        str | None, typer.Option(metavar="NAME", help="The environment variable that holds the endpoint's key.")
    ] = None,
    cache: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the model's replies here.")] = None,
    scheduler: Scheduler = None,
    force: Annotated[bool, typer.Option("--force", help="Replace structure files that differ.")] = False,
    json: Json = False,
) -> None:
    """Recover each document's outline, links and continuations, and write them as structure files."""
    from dataclasses import asdict

    from structlift.recovery.folder import recover_folder

    options = {"endpoint": endpoint, "model": model, "max_tokens": max_tokens, "api_key_env": api_key_env}
    given = {name: value for name, value in options.items() if value is not None}
    settings = None
    if method is Method.LLM:
        from structlift.llm import ModelSettings
        from structlift.validation import validate

        if not endpoint or not model:
            raise StructliftError("--method llm needs --endpoint URL and --model NAME")
        settings = validate(ModelSettings, given, "the command line")
    elif given:
        raise StructliftError(f"--{next(iter(given)).replace('_', '-')} is for a model; add --method llm")
    with progress("Recovering") as advance:
        outcomes = recover_folder(
            path, out, settings, cache=cache, scheduler=scheduler, force=force, progress=advance, notify=say
        )
    totals = {status: sum(each.status == status for each in outcomes) for status in ("written", "unchanged", "failed")}
    if json:
        print_json({**totals, "documents": [asdict(outcome) for outcome in outcomes]})
    for outcome in outcomes:
        if outcome.counts is None:
            say(f"Error: {outcome.error}")
        elif not json:
            print(f"{outcome.file}: {', '.join(f'{part} {count}' for part, count in outcome.counts.items())}")
    say(", ".join(f"{count} {status}" for status, count in totals.items()))
    if totals["failed"]:
        raise typer.Exit(1)
