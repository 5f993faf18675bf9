"""What a line's words say about whether it is a heading."""

import re

from structlift.text.apparatus import is_source, is_units
from structlift.text.captions import opens_with_label
from structlift.text.folding import title_key
from structlift.text.scripts import DENSE, weight
from structlift.text.sections import LONGEST_TITLE

_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W\d_]{3}|" + f"[{DENSE}]")
_TELLING_WORD = re.compile(f"[{DENSE}]|" + r"[^\W\d_]{4,}")
_SENTENCE_BREAK = re.compile(r"[a-z)]{3}[.;] +[A-Z][a-z]* [a-z]+ [a-z]|[。；]|https?:|www\.|\w@\w| = ")
_UNFINISHED = re.compile(r"(?:[,;，；、(-]|(?<![\w-])(?:and|or|of|the|to|in|by|for|with|a|is|are))$")
_DATE = re.compile(
    r"(?:as of |\d{1,2} )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ \d,]+$|\d+ ?年[ \d月日]*$", re.I
)
_CONTINUED = re.compile(r"\bcont(?:inued|['’]?d|\.)\W*$|[(（]续[)）]$", re.IGNORECASE)
_OPENING_QUOTES = "\"'“‘«《["
_MOST_WORDS_BEFORE_STOP = 5
_ASIDES = frozenset(
    "note notice caution warning danger important tip tips hint attention page proof 注 注意 警告 提示 说明".split()
)


def may_be_title(title: str) -> bool:
    """False for what is no heading however it is set: figures, captions, dates, warnings' labels, prose."""
    found = len(_LETTER.findall(title))
    return (
        found >= 2
        and found >= 0.4 * len(title)
        and weight(title) <= LONGEST_TITLE
        and title_key(title) not in _ASIDES
        and not (
            opens_with_label(title)
            or is_source(title)
            or is_units(title)
            or _DATE.match(title)
            or _CONTINUED.search(title)
        )
        and not _SENTENCE_BREAK.search(title)
    )


def may_be_styled_title(title: str) -> bool:
    """In a heading's type a title may be a date or a name in lower case, but no caption, label or piece of prose."""
    is_whole = not is_unfinished(title) and (not title.endswith(".") or len(title.split()) <= _MOST_WORDS_BEFORE_STOP)
    return (
        is_whole
        and title.lstrip(_OPENING_QUOTES)[:1].isalnum()
        and is_worded(title)
        and bool(may_be_title(title) or _DATE.match(title))
    )


def reads_as_title(title: str) -> bool:
    """Short, and neither a sentence nor a piece of one."""
    if weight(title) > 130 or _UNFINISHED.search(title) or title[-1:] in ":：" or "，" in title:
        return False
    opening = title.lstrip(_OPENING_QUOTES)[:2]
    if not opening[:1].isalnum() or (opening.islower() and opening[0].isalpha()):
        return False
    return not title.endswith((".", "!")) or is_capitalised(title)


def is_capitalised(title: str) -> bool:
    """Every word but the short ones opens with a capital."""
    return not any(word[0].islower() and len(word) > 3 for word in title.split())


def is_worded(title: str) -> bool:
    """Unlike "B A D" or "8X5X" on a map or diagram."""
    words = title.split()
    return bool(_WORD.search(title)) and (
        not title.isascii() or sum(len(word) == 1 for word in words) <= len(words) / 2
    )


def share_a_word(title: str, other: str) -> bool:
    return not set(_TELLING_WORD.findall(title.lower())).isdisjoint(_TELLING_WORD.findall(other.lower()))


def is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text[-8:].lower()))
