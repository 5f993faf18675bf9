"""Scripts that are written unlike Latin. Each range goes inside a regular expression's brackets."""

import re

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Korean has spaces, but glues its particles to the word.
HANGUL = "\u1100-\u11ff\uac00-\ud7a3"
_KANA = "\u3040-\u30ff\uff66-\uff9f"
# Thai, Lao, Tibetan, Burmese and Khmer; then Chinese and Japanese, with their radicals and punctuation.
UNSPACED = f"\u0e00-\u109f\u1780-\u17ff\u2e80-\u33ff{_KANA}{HAN}"
# Scripts that pack a syllable or a word into one character. None lies below `FIRST_DENSE`.
DENSE = f"{_KANA}{HAN}\uac00-\ud7a3"
FIRST_DENSE = 0x3040

_DENSE = re.compile(f"[{DENSE}]")
_UNSPACED = re.compile(f"[{UNSPACED}\uff01-\uff65]")


def is_dense(character: str) -> bool:
    return _DENSE.match(character) is not None


def is_unspaced(character: str) -> bool:
    """Of a script with no spaces between its words, or its full-width punctuation."""
    return _UNSPACED.match(character) is not None


def weight(text: str) -> int:
    """How much a text says, in Latin letters: a Chinese character says about as much as three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_DENSE.findall(text))
