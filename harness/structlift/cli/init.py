"""`structlift init`: a study file for one's own documents."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from structlift.cli.common import Json, print_json, progress
from structlift.errors import InputError

if TYPE_CHECKING:
    from structlift.authoring.setup.folders import Folder
    from structlift.authoring.setup.plan import Plan

_STUDY = Path("study.yaml")
_COUNTED = ("documents", "headings", "untitled_headings", "tables_and_figures")
_SHOWN = 3


def init(
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="FOLDER...", help="Documents, each parser's output, and any question file."),
    ],
    text: Annotated[Path | None, typer.Option(metavar="FOLDER", help="The text that all conditions share.")] = None,
    bookmarks: Annotated[
        bool | None,
        typer.Option(
            help="Take the PDFs' bookmarks as the reference. [default: if most have them]", show_default=False
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing study.yaml.")] = False,
    json: Json = False,
) -> None:
    """Look at folders of PDFs, documents and parser output, and write study.yaml here."""
    from structlift.authoring.setup.plan import plan_study
    from structlift.authoring.setup.study_file import write_study

    if _STUDY.exists() and not force:
        raise InputError(_STUDY, "this already exists; --force replaces it")
    with progress("Reading") as advance:
        plan = plan_study(folders, Path.cwd().resolve(), text, bookmarks, advance)
    write_study(plan, _STUDY)
    print_json(_describe(plan)) if json else _show(plan)


def _describe(plan: "Plan") -> dict[str, Any]:
    from structlift.authoring.setup.study_file import relative

    parsing = [f"structlift parse {_STUDY}"] * any(isinstance(parser, dict) for parser in plan.parsers.values())
    drafting = [f"structlift draft-questions {_STUDY} --endpoint URL --model NAME", f"structlift review {_STUDY}"]
    return {
        "study": str(_STUDY),
        "folders": {relative(folder.path, plan.home): _describe_folder(folder, plan) for folder in plan.folders},
        "documents": relative(plan.text.path, plan.home),
        "structures": list(plan.structures),
        "parsers": list(plan.parsers),
        "contents": list(plan.contents),
        "reference": plan.reference,
        "questions": relative(plan.questions.path, plan.home),
        "question_count": plan.questions.count,
        "notes": plan.notes,
        "next": [*parsing, *([] if plan.questions.count else drafting), f"structlift run {_STUDY}"],
    }


def _describe_folder(folder: "Folder", plan: "Plan") -> dict[str, Any]:
    pairs = folder.pairs(plan.text)
    return {
        "formats": folder.formats,
        "documents": len(folder.entries),
        "headings": sum(reading.headings for reading in folder.readings.values()),
        "untitled_headings": sum(reading.untitled for reading in folder.readings.values()),
        "tables_and_figures": sum(reading.objects for reading in folder.readings.values()),
        "paired": len(pairs),
        "missing": [id for id in plan.text.entries if id not in pairs],
        "unpaired": sorted(folder.entries.keys() - pairs.values()),
        "loose_files": folder.loose,
        "errors": folder.errors,
    }


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:_SHOWN]) + (f" and {len(ids) - _SHOWN:,} more" if ids[_SHOWN:] else "")


def _show(plan: "Plan") -> None:
    result = _describe(plan)
    for path, found in result["folders"].items():
        if not found["documents"]:
            loose = found["loose_files"]
            print(f"{path}: left out, being in no subfolder: {_some(loose)}" if loose else f"{path}: no documents")
            continue
        counts = ", ".join(f"{name.replace('_', ' ')} {found[name]:,}" for name in _COUNTED if found[name])
        print(f"{path} ({', '.join(found['formats']) or 'unreadable'}): {counts}")
        if not found["paired"]:
            print(f"  left out: nothing is named like a document of the shared text ({_some(found['unpaired'])})")
        elif path != result["documents"]:
            print(f"  pairs with {found['paired']:,} of the {len(plan.text.entries):,} documents of the shared text")
            for fault, ids in (("nothing for", found["missing"]), ("not in the shared text:", found["unpaired"])):
                if ids:
                    print(f"  {fault} {_some(ids)}")
        if errors := list(found["errors"].values()):
            print("\n    ".join([f"  files that cannot be read: {len(errors):,}", *errors[:_SHOWN]]))
    reference = plan.reference or "none until you sign documents off"
    if start := plan.structures.get(reference, {}).get("from"):
        reference += f" ({start}, with your corrections)"
    count = f"{plan.questions.count:,}" if plan.questions.count else "none yet"
    stray = f"; {plan.questions.strays:,} more cannot be used, and are skipped" if plan.questions.strays else ""
    print("", *plan.notes, sep="\n")
    print(f"Shared text: {result['documents']} ({plan.why_text})")
    if plan.parsers:
        print(f"Parsers:     {', '.join(plan.parsers)}")
    print(f"Structures:  {', '.join(plan.structures)}")
    print(f"Reference:   {reference}")
    print(f"Questions:   {result['questions']} ({count}{stray})")
    print("\n  ".join([f"\nWrote {_STUDY}. Next:", *result["next"]]))
