"""Writing a plan as a commented study file."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from structlift.authoring.setup.plan import Plan
from structlift.study.settings import VERIFIED
from structlift.writing.files import write_atomically
from structlift.writing.structures import dump_structure


def write_study(plan: Plan, path: Path) -> None:
    for place, structure in plan.bookmarks.items():
        write_atomically(place, dump_structure(structure))
    write_atomically(path, "\n".join(_lines(plan)) + "\n")


def relative(path: Path, home: Path) -> str:
    """As a study file in `home` spells it: in full, if only the root is common to both."""
    if path.parts[:2] != home.parts[:2]:
        return path.as_posix()
    spelled = Path(os.path.relpath(path, home)).as_posix()
    return f"./{spelled}" if spelled.startswith("~") else spelled


def setting(name: str, value: Path | str | Mapping[str, Path | str], home: Path) -> str:
    """One line of YAML, quoted where it needs to be."""

    def plain(part: Path | str) -> str:
        return relative(part, home) if isinstance(part, Path) else part

    stored = {key: plain(part) for key, part in value.items()} if isinstance(value, Mapping) else plain(value)
    line = yaml.safe_dump({name: stored}, default_flow_style=True, allow_unicode=True, sort_keys=False, width=1 << 30)
    return line.removeprefix("{").removesuffix("}\n")


def _lines(plan: Plan) -> Iterator[str]:
    home = plan.home
    yield "# A structlift study. Paths are relative to this file.\n"
    yield f"# The text that all conditions share: {plan.why_text}."
    yield setting("documents", plan.text.path, home)
    yield "\n# JSON Lines, CSV or Excel. `structlift draft-questions` drafts some; `structlift review` verifies them."
    yield setting("questions", plan.questions.path, home)
    if plan.questions.strays or plan.text.errors:
        yield "skip_unusable_questions: true  # Some lack an answer, or a readable document."
    if plan.questions.of_collection:
        yield "scope: collection  # Most questions are on no one document, so all are searched together."
    if plan.parsers:
        yield "\n# The parsers to choose from: a folder of output, {run: ADAPTER} or {command: [...]}."
        yield "parsers:"
        yield from (f"  {setting(name, parser, home)}" for name, parser in plan.parsers.items())
        yield from (f"  # {setting(name, parser, home)}" for name, parser in plan.offered.items())
    yield "\n# Other structures to compare. Each is laid over the shared text."
    yield "structures:"
    for name, source in plan.structures.items():
        if name == VERIFIED:
            yield "  # `structlift review` saves corrections here. A document with none takes the structure in `from`."
        yield f"  {setting(name, source, home)}"
    if plan.reference:
        yield "\n# What the other structures are scored against."
        yield setting("reference", plan.reference, home)
        yield "\n# Keep to the documents and questions that a person has signed off."
    else:
        yield "\n# There is no reference yet: until a document is signed off, its `verified` structure is a parser's."
        yield "# These two lines score the parsers against what is signed off, and leave the rest out."
        yield f"# reference: {VERIFIED}"
    yield "# verified_only: true"
    if plan.contents:
        yield "\n# Other texts of the same documents, compared as fixed@NAME."
        yield "contents:"
        yield from (f"  {setting(name, path, home)}" for name, path in plan.contents.items())
    yield "\n# `plain` is what most teams run: LangChain's recursive chunks, ranked by BM25."
    yield "conditions: [defaults, plain]"
    yield "\nbudget: 1024  # Context tokens."
    if not plan.questions.have_answers:
        yield "\nanswerer: none  # The questions have no answers, so retrieval alone is measured."
        return
    yield "\n# Without this, a small embedded model answers; `none` measures retrieval alone, much faster."
    yield '# answerer: {endpoint: "http://localhost:8000/v1", model: my-model}'
