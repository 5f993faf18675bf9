"""Telling which ids, as different tools and people spell them, name the same document."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from structlift.readers.formats import IMAGE_SUFFIXES, READERS

# Only known extensions, since ids such as 2303.05039 hold dots.
_EXTENSIONS = "|".join(map(re.escape, (*READERS, *IMAGE_SUFFIXES, ".doc", ".pptx", ".xlsx")))
_EXTENSION = re.compile(rf"(?<=.)(?:{_EXTENSIONS}){{1,2}}$")

_Key = tuple[str, ...]


def pair_ids(wanted: Iterable[str], available: Iterable[str]) -> dict[str, str]:
    """For each wanted id that names just one available id, that id.

    Exact matches come first. Then extension, letter case, Unicode form and backslashes are ignored, and last
    the leading folders that only one side has. `2022/report` never pairs with `2023/report`.
    """
    ids, wanted = set(available), list(dict.fromkeys(wanted))
    pairs = {id: id for id in wanted if id in ids}
    if len(pairs) == len(wanted):
        return pairs
    spellings: dict[_Key, list[str]] = defaultdict(list)
    for id in ids:
        spellings[_key(id)].append(id)
    keys = {id: _key(id) for id in wanted}
    nested = _pair_nested(set(keys.values()), set(spellings))
    for id, key in keys.items():
        if id not in pairs and len(candidates := spellings.get(nested.get(key, key), [])) == 1:
            pairs[id] = candidates[0]
    return {id: pairs[id] for id in wanted if id in pairs}


def _key(id: str) -> _Key:
    path = unicodedata.normalize("NFKC", unquote(id)).casefold().strip().replace("\\", "/")
    parts = tuple(part for part in _EXTENSION.sub("", path).split("/") if part not in {"", "."})
    return parts[:-1] if parts[-1:] == parts[-2:-1] else parts


def _pair_nested(wanted: set[_Key], available: set[_Key]) -> dict[_Key, _Key]:
    """Pairs of which one is the end of the other, where neither has another such partner."""
    forward: dict[_Key, set[_Key]] = defaultdict(set)
    backward: dict[_Key, set[_Key]] = defaultdict(set)
    links = [(key, key[cut:]) for key in wanted for cut in range(len(key)) if key[cut:] in available]
    links += [(key[cut:], key) for key in available for cut in range(len(key)) if key[cut:] in wanted]
    for one, other in links:
        forward[one].add(other)
        backward[other].add(one)
    return {one: other for one, other in links if len(forward[one]) == len(backward[other]) == 1}
