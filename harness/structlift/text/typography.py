"""Text with only its typography folded: letters, marks, signs and word breaks all count."""

import re
import unicodedata

from structlift.text.scripts import UNSPACED

# NFKC would turn 10² into 102 and 1½ into 11⁄2, so raised, lowered and fraction characters are kept from it.
_FOLDABLE = re.compile(r"[^\x00-\x7f²³¹¼-¾⁰-₟⅐-⅟]+")
_TYPOGRAPHY = str.maketrans("‘’“”‐‒–—−", "''\"\"-----", "\u00ad\u200b\ufeff")
_IDLE_SPACE = re.compile(f" (?:(?=[{UNSPACED}])|(?<=[{UNSPACED}] ))")
_EMPHASIS = re.compile(r"[*`]+|(?<![^\W_])_+|_+(?![^\W_])")


def strict_text(text: str) -> str:
    if text.isascii():
        return " ".join(text.split())
    folded = _FOLDABLE.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return without_idle_spaces(" ".join(unicodedata.normalize("NFC", folded).translate(_TYPOGRAPHY).split()))


def without_idle_spaces(text: str) -> str:
    """Beside a script that is written without spaces, a space only shows where a line happened to end."""
    return text if text.isascii() else _IDLE_SPACE.sub("", text)


def strict_title(title: str) -> str:
    return strict_text(_EMPHASIS.sub("", title)).casefold()
