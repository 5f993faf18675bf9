"""How hosted parsers leave one document's output in a folder: in several replies, or among exports of it."""

import mmap
import os
import re
from collections import defaultdict

from structlift.readers.files import head_of

TEXTRACT_CONSOLE_REPLIES = frozenset({"analyzeDocResponse.json", "detectDocumentTextResponse.json"})
_TEXTRACT_EXPORT = re.compile(r"rawText\.(?:txt|csv)|(?:layout|keyValues|queryAnswers|signatures|table-\d+)\.csv")
_TEXTRACT_REPLY = re.compile(r'"(?:Blocks|DocumentMetadata)"\s*:')
_GROBID_FAILURE = re.compile(r".+_[45]\d\d\.txt")
_SHARD = re.compile(r"(.+)-\d{1,6}\.json")

Files = list[os.DirEntry[str]]


def split_replies(files: Files) -> dict[str, list[str]]:
    """The parts of each document by its name, which is empty where the folder gives it.

    A Textract job writes `1`, `2` and so on into a folder of its own. Document AI writes `NAME-0.json`, `NAME-1.json`.
    """
    parts: dict[str, list[str]] = defaultdict(list)
    sharded = {file.name[:-7] for file in files if file.name.endswith("-0.json") and _is_shard(file)}
    for file in files:
        if file.name.isdecimal() and _TEXTRACT_REPLY.search(head_of(file.path)):
            parts[""].append(file.path)
        elif sharded and (shard := _SHARD.fullmatch(file.name)) and shard[1] in sharded:
            parts[shard[1]].append(file.path)
    return parts


def without_companions(files: Files) -> Files:
    """Less what Textract's console exports beside its reply, and GROBID's message for each PDF that failed."""
    if any(file.name in TEXTRACT_CONSOLE_REPLIES for file in files):
        return [file for file in files if not _TEXTRACT_EXPORT.fullmatch(file.name)]
    if any(file.name.endswith(".tei.xml") for file in files):
        return [file for file in files if not _GROBID_FAILURE.fullmatch(file.name)]
    return files


def _is_shard(file: os.DirEntry[str]) -> bool:
    if not file.stat().st_size:
        return False
    with open(file.path, "rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return any(content.rfind(key) >= 0 for key in (b'"shardInfo"', b'"shard_info"', b'"documentLayout"'))
