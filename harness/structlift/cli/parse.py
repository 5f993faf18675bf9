"""`structlift parse`: a study's parsers, run ahead of the study."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from structlift.cli.common import AllowCode, Json, Scheduler, print_json, progress
from structlift.errors import InputError, StructliftError

if TYPE_CHECKING:
    from structlift.parsing import Parsed
    from structlift.parsing.settings import ParserSettings

_FAILURES_SHOWN = 5


def parse(
    study: Annotated[Path, typer.Argument(metavar="STUDY", help="The study file.", show_default=False)],
    allow_code: AllowCode = False,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Run a study's parsers on its documents, and keep their output for `run`."""
    from structlift.parsing import parse_documents, sources_in
    from structlift.study.settings import load_study

    settings = load_study(study)
    if not allow_code:
        settings.refuse_code()
    if not (parsers := {name: parser for name, parser in settings.parsers.items() if not parser.path}):
        raise InputError(study, "no parser is to be run; add one, such as `parsers: {liteparse: {run: liteparse}}`")
    # A parser that is not installed is named before any other has run.
    results = {name: {"recipe": parser.recipe()} for name, parser in parsers.items()}
    sources, failing = sources_in(settings.documents), []
    for name, parser in parsers.items():
        with progress(name) as advance:
            parsed = parse_documents(parser, sources, scheduler=scheduler, progress=advance)
        results[name] |= _describe(parser, parsed)
        failing += [name] * all(one.failure for one in parsed.values())
        if not json:
            _show(name, results[name])
    if json:
        print_json({"parsers": results})
    if failing:
        raise StructliftError(f"No document was parsed by {', '.join(failing)}.")


def _describe(parser: "ParserSettings", parsed: "Mapping[str, Parsed]") -> dict[str, Any]:
    done = [one for one in parsed.values() if one.entry]
    pages = sum(one.pages or 0 for one in done)
    is_priced = parser.price_per_page is not None and all(one.pages is not None for one in done)
    return {
        "documents": len(parsed),
        "parsed": len(done),
        "reused": sum(one.reused for one in done),
        "pages": pages,
        "seconds": sum(one.seconds or 0 for one in done),
        "price": pages * (parser.price_per_page or 0) if is_priced else None,
        "outputs": {id: str(one.entry.paths[0]) for id, one in parsed.items() if one.entry},
        "logs": {id: str(one.log) for id, one in parsed.items() if one.failure},
        "failures": {id: one.failure for id, one in parsed.items() if one.failure},
    }


def _show(name: str, result: Mapping[str, Any]) -> None:
    earlier = f" ({result['reused']:,} of them earlier)" if result["reused"] else ""
    pages = f", {result['pages']:,} pages" if result["pages"] else ""
    price = f", price {result['price']:,.2f}" if result["price"] else ""
    count = f"{result['parsed']:,} of {result['documents']:,} documents parsed"
    print(f"{name}: {count}{earlier}{pages}, {result['seconds']:,.1f} s{price}", flush=True)
    failures = list(result["failures"].items())
    for id, failure in failures[:_FAILURES_SHOWN]:
        print(f"  {id}: {failure}\n    see {result['logs'][id]}")
    if failures[_FAILURES_SHOWN:]:
        print(f"  and {len(failures) - _FAILURES_SHOWN:,} more; --json lists them all")
