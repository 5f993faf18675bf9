"""`structlift inspect`: what a file or folder was read as."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from structlift.cli.common import Json, print_json, progress, say
from structlift.errors import InputError

if TYPE_CHECKING:
    from structlift.readers import Entry

_COLUMNS = ("format", "pages", "headings", "tables", "figures", "captions", "notes")
_BYTES_WORTH_WORKERS = 30_000_000


def inspect(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A document, a folder, a structure or questions.")],
    outline: Annotated[bool, typer.Option("--outline", help="Show the heading tree too.")] = False,
    text: Annotated[bool, typer.Option("--text", help="Show the text, or the questions, too.")] = False,
    json: Json = False,
) -> None:
    """Show what a file or folder was read as."""
    from structlift.readers import catalogue, skipped_files, skipped_notice
    from structlift.readers.catalogue import why_empty
    from structlift.readers.strays import holds_questions

    if path.is_file() and holds_questions(path):
        result = _describe_questions(path, text)
    elif not (entries := list(catalogue(path).values())):
        raise InputError(path, why_empty(path))
    else:
        if skipped := skipped_files(path):
            say(f"Warning: {skipped_notice(skipped)}")
        more = {"skipped": list(map(str, skipped))}
        if len(entries) > 1:
            _show_many(_describe_many(entries, outline, text), more, json)
            return
        result = _describe(entries[0], outline, text) | more
        _warn(result)
    print_json(result) if json else _show_one(result)


def _describe(entry: "Entry", outline: bool, text: bool) -> dict[str, Any]:
    from structlift.model import Document
    from structlift.readers.census import count

    loaded = entry.load()
    result = {"id": entry.id, "file": str(entry.paths[0]), **count(loaded)}
    result["notices"] = list(loaded.notices) if isinstance(loaded, Document) else []
    if outline:
        headings = (loaded.structure if isinstance(loaded, Document) else loaded).outline or ()
        result["outline"] = [{"level": item.level, "title": item.title, "page": item.page} for item in headings]
    if text and isinstance(loaded, Document):
        result["text"] = loaded.text
    return result


def _describe_or_explain(entry: "Entry", outline: bool, text: bool) -> dict[str, Any]:
    try:
        return _describe(entry, outline, text)
    except InputError as error:
        return {"id": entry.id, "error": str(error)}


def _describe_many(entries: list["Entry"], outline: bool, text: bool) -> list[dict[str, Any]]:
    from functools import partial

    from structlift.parallel import map_documents

    results = []
    spread = sum(entry.size for entry in entries) > max(_BYTES_WORTH_WORKERS, 50_000 * len(entries))
    with progress("Reading") as advance:
        for result in map_documents(partial(_describe_or_explain, outline=outline, text=text), entries, spread=spread):
            results.append(result)
            advance(len(results), len(entries))
    return results


def _describe_questions(path: Path, text: bool) -> dict[str, Any]:
    from dataclasses import asdict

    from structlift.readers import read_questions
    from structlift.readers.census import count_questions

    questions = read_questions(path)
    return count_questions(questions) | ({"items": list(map(asdict, questions))} if text else {})


def _warn(result: dict[str, Any]) -> None:
    for notice in result["notices"]:
        say(f"Warning: {result['file']}: {notice}")


def _show_one(result: dict[str, Any]) -> None:
    for name, value in result.items():
        if name == "tags":
            value = ", ".join(value)
        elif isinstance(value, dict):
            value = ", ".join(f"{key}: {count}" for key, count in value.items())
        if name != "text" and not isinstance(value, list):
            _print(f"{name.replace('_', ' '):<16} {value}")
    _show_content(result)


def _show_many(results: list[dict[str, Any]], more: dict[str, Any], json: bool) -> None:
    """One unreadable file does not hide the others, but it does fail the command."""
    read = [result for result in results if "error" not in result]
    errors = {result["id"]: result["error"] for result in results if "error" in result}
    totals = {name: sum(result[name] for result in read) for name in _COLUMNS[1:]}
    if json:
        print_json({"documents": {result["id"]: result for result in read}, "totals": totals, "errors": errors, **more})
    else:
        last = {"id": f"{len(read):,} documents", "format": "", **totals}
        rows = [["id", *_COLUMNS], *([str(row[name]) for name in ("id", *_COLUMNS)] for row in (*read, last))]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            _print("  ".join(f"{cell:{'<' if n < 2 else '>'}{widths[n]}}" for n, cell in enumerate(row)))
        for result in read:
            _show_content(result, f"\n== {result['id']}\n")
    for result in read:
        _warn(result)
    for error in errors.values():
        say(f"Error: {error}")
    if errors:
        raise typer.Exit(1)


def _show_content(result: dict[str, Any], title: str = "") -> None:
    lines = []
    for heading in result.get("outline", ()):
        page = f"  (page {heading['page']})" if heading["page"] else ""
        lines.append(f"{'  ' * min(heading['level'] - 1, 20)}{heading['title']}{page}")
    lines += [f"{q['id']}  [{q['doc']}]  {q['text']}  ->  {' | '.join(q['answers'])}" for q in result.get("items", ())]
    if "text" in result:
        lines += ["", result["text"]] if lines else [result["text"]]
    if lines:
        _print("\n".join([title, *lines]))


def _print(text: str) -> None:
    """A document's control characters must not drive the terminal."""
    harmless = text.translate(dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd"))
    print(harmless.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
