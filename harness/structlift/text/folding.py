"""Text reduced to its letters and digits, so that case, accents, spacing and punctuation never stop a match."""

import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]

_UNSEEN, _DROPPED, _SEVERAL = 0, 1, 2
_ASCII_DROPPED = bytes(code for code in range(128) if not chr(code).isalnum())
_single_codes = np.zeros(sys.maxunicode + 1, np.uint32)


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        self[code] = "".join(filter(_is_kept, plain))
        return self[code]


_FOLDS = _Folds()


def _is_kept(character: str) -> bool:
    """Vowel signs spell a word in many scripts; Latin accents and variation selectors do not."""
    is_decoration = "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f"
    return unicodedata.category(character)[0] in "LNM" and not is_decoration


def fold(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _ASCII_DROPPED).lower().decode()
    return text.translate(_FOLDS)


def codes_of(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def fold_with_offsets(codes: Codes) -> tuple[str, NDArray[np.int32]]:
    """What `fold` gives for a long text, and where each of its characters came from."""
    folded = _single_codes.take(codes)
    if not folded.all():
        for code in np.flatnonzero(np.bincount(codes[folded == _UNSEEN])).tolist():
            plain = _FOLDS[code]
            _single_codes[code] = ord(plain) if len(plain) == 1 else _SEVERAL if plain else _DROPPED
        folded = _single_codes.take(codes)
    offsets = np.flatnonzero(folded != _DROPPED)
    folded = folded.take(offsets)
    several = np.flatnonzero(folded == _SEVERAL)
    if several.size:
        expansions = [_FOLDS[code] for code in codes[offsets[several]].tolist()]
        widths = np.ones(folded.size, np.intp)
        widths[several] = list(map(len, expansions))
        folded, offsets = folded.repeat(widths), offsets.repeat(widths)
        folded[folded == _SEVERAL] = codes_of("".join(expansions))
    return str(folded.data, "utf-32-le"), offsets.astype(np.int32)


def margins(text: str) -> tuple[str, str]:
    """The punctuation before the first letter or digit, and after the last, without spaces."""
    first = next((at for at, character in enumerate(text) if _FOLDS[ord(character)]), len(text))
    last = len(text)
    while last > first and not _FOLDS[ord(text[last - 1])]:
        last -= 1
    return "".join(text[:first].split()), "".join(text[last:].split())


def title_key(title: str) -> str:
    """The form in which titles and section names are looked up."""
    return fold(title.replace("&", "and"))
