"""`structlift chunks`."""

from pathlib import Path
from typing import Annotated

import typer

from structlift.cli.common import Json, print_json, say
from structlift.errors import StructliftError


def chunks(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A document or a folder, in any known format.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The JSON Lines file to write.")],
    structure: Annotated[
        str,
        typer.Option(
            metavar="SOURCE",
            help="own (the file's), rules, auto (the file's, with the rules' for what it lacks), or a path.",
        ),
    ] = "auto",
    passage_size: Annotated[int, typer.Option(metavar="N", min=16, help="Tokens in a passage.")] = 128,
    tokenizer: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Hugging Face tokenizer to count with.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it differs.")] = False,
    json: Json = False,
) -> None:
    """Write passages with their headings, pages, captions and notes, for any vector store."""
    import orjson

    from structlift.retrieval.exporting import chunks_of
    from structlift.retrieval.sources import read_sources
    from structlift.writing.files import write_atomically

    if out.is_dir():
        raise StructliftError(f"{out} is a folder; --out names a file.")
    if out.exists() and path.exists() and out.samefile(path):
        raise StructliftError(f"{out} is the document itself; give another --out.")
    content, counts = bytearray(), {"documents": 0, "chunks": 0}
    for source in read_sources(path, structure):
        lines = [orjson.dumps(c, option=orjson.OPT_APPEND_NEWLINE) for c in chunks_of(source, passage_size, tokenizer)]
        if not lines:
            say(f"{source.id} has no text. A scanned file must go through a parser first.")
        content += b"".join(lines)
        counts["documents"] += 1
        counts["chunks"] += len(lines)
    if out.exists() and not force and out.read_bytes() != content:
        raise StructliftError(f"{out} exists and differs. Give another --out, or --force to replace it.")
    write_atomically(out, bytes(content))
    if json:
        print_json({"file": str(out), **counts})
    else:
        print(f"{out}: {counts['chunks']:,} chunks of {counts['documents']:,} documents")
