"""The number that opens a heading: its scheme and its place in a sequence."""

import re
from typing import NamedTuple

from structlift.text.scripts import HAN, is_dense

HAN_DIGITS = "零〇一二三四五六七八九十百两"
_ROMAN = r"(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_SPELLED = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()
_ROMAN_DIGITS = {"I": 1, "V": 5, "X": 10, "L": 50}

# Named divisions, by how large they are. Of two with the same rank, neither holds the other.
RANKS = {
    **dict.fromkeys(("volume", "book", "卷", "编", "篇"), 0),
    **dict.fromkeys(("part", "title", "部分", "部"), 1),
    **dict.fromkeys(("chapter", "unit", "appendix", "annex", "exhibit", "schedule", "章", "附录", "附件"), 2),
    **dict.fromkeys(("item", "article", "lesson", "节", "课"), 3),
    **dict.fromkeys(("section", "§", "条"), 4),
    "note": 5,
}
APPENDICES = 1000

_TRANSLATED = {
    **dict.fromkeys(("teil", "partie", "parte", "deel", "часть"), "part"),
    **dict.fromkeys(("kapitel", "chapitre", "capítulo", "capitolo", "hoofdstuk", "глава"), "chapter"),
    **dict.fromkeys(("anhang", "annexe", "anexo", "apéndice", "apêndice", "appendice", "приложение"), "appendix"),
    **dict.fromkeys(("artikel", "artículo", "artigo", "articolo", "статья"), "article"),
    **dict.fromkeys(("abschnitt", "sección", "seção", "sezione", "раздел"), "section"),
    **dict.fromkeys(("附錄", "付録"), "附录"),
    **dict(zip("編節課條", "编节课条", strict=True)),
}
_WORDS = "|".join(word for word in (*RANKS, *_TRANSLATED) if not is_dense(word))
_NUMBER = re.compile(
    rf"""(?: (?P<word>(?i:{_WORDS})|附[录錄件]|付録)\s*
            (?P<named>\d{{1,3}}(?:\.\d{{1,3}})*[A-Z]?|(?<![A-Za-z])(?:{_ROMAN}|[A-Z]|(?i:{"|".join(_SPELLED)}))
              |[{HAN_DIGITS}]+)
            (?![A-Za-z\d,])
        | 第\s*(?P<ordinal>[{HAN_DIGITS}]+|\d{{1,3}})\s*(?P<unit>部分|[卷编編篇部章节節课課条條])
        | (?P<dotted>(?:\d{{1,2}}|[A-Z]|{_ROMAN})(?:[.．]\d{{1,3}}){{1,5}}|[A-Z]\.[ ]\d(?=[ ][A-Z]))
          (?:\.?(?=\s|$)|\.?(?=[^\x00-\x7f]|[A-Z][a-z]))
        | (?P<open>[(（])?
          (?P<plain>\d{{1,3}}|[{HAN_DIGITS}]+|{_ROMAN}|{_ROMAN.lower()}|[A-Z]|(?P<twice>[a-z])(?P=twice)?)
          (?P<close>\s?[)）][.、]?|\s?、|[.．](?!\d|[A-Za-z]\.)|(?=\s|$)
            |(?<=\d)(?=[{HAN}]))
    )[\s.:：、|–—-]*""",
    re.VERBOSE,
)


class Number(NamedTuple):
    """`scheme` is a division's name, or a sample of the numbering such as "(a)"; "1" stands for 1, 1.1 and A.1 too.

    A letter that leads a decimal number counts on from `APPENDICES`.
    """

    scheme: str
    path: tuple[int, ...]

    @property
    def kind(self) -> tuple[str, int]:
        return self.scheme, len(self.path)

    @property
    def is_first(self) -> bool:
        return self.path[-1] % APPENDICES <= 1

    def follows(self, earlier: "Number") -> bool:
        """As the next sibling, of `earlier` or of one of its ancestors, or as a first child; two may be missing."""
        if self.scheme != earlier.scheme and not (self.scheme == "1" and len(self.path) > 1):
            return False
        for depth, (before, now) in enumerate(zip(earlier.path, self.path, strict=False)):
            if before != now:
                stepped = 0 < now - before <= 3 or (self.scheme == "1" and before < APPENDICES == now - 1)
                return stepped and all(part <= 1 for part in self.path[depth + 1 :])
        if len(self.path) == len(earlier.path):
            return self.scheme == "item"  # Item 1A
        return len(self.path) > len(earlier.path) and all(part <= 2 for part in self.path[len(earlier.path) :])


def split_number(text: str) -> tuple[tuple[Number, ...], str]:
    """The readings of the opening number ("I." has two), and the rest of the text."""
    found = _NUMBER.match(text)
    readings = _readings(found) if found else ()
    return readings, text[found.end() :] if found and readings else text


def number_end(text: str, start: int = 0) -> int:
    """Where the number that stands at `start` ends, with the punctuation after it; `start` if there is none."""
    found = _NUMBER.match(text, start)
    return found.end() if found and _readings(found) else start


def opens_with_number(text: str) -> bool:
    """With one that cannot be a quantity or a word: "2.1 Scope" and "(a) the", but not "3 ways" or "A study"."""
    found = _NUMBER.match(text)
    if not found or not _readings(found):
        return False
    return not text[found.end() :][:1].islower() if found["dotted"] else bool(found["ordinal"] or found["close"])


def _readings(found: re.Match[str]) -> tuple[Number, ...]:
    if found["word"]:
        word, named = _scheme(found["word"]), found["named"]
        if named[0].isdigit():
            return (Number(word, tuple(map(int, re.findall(r"\d+", named)))),)
        if named.lower() in _SPELLED:
            return (Number(word, (_SPELLED.index(named.lower()) + 1,)),)
        return tuple(Number(word, (value + APPENDICES * (kind == "A"),)) for kind, value in _values(named))
    if found["ordinal"]:
        return (Number(_scheme(found["unit"]), (_values(found["ordinal"])[0][1],)),)
    if found["dotted"]:
        lead, *rest = re.split("[.．] ?", found["dotted"])
        return tuple(
            Number("1", (value + APPENDICES * (kind == "A"), *map(int, rest))) for kind, value in _values(lead)
        )
    close, values = found["close"].strip(), _values(found["plain"])
    if close.startswith((")", "）")):
        return tuple(Number(f"({kind})" if found["open"] else f"{kind})", (value,)) for kind, value in values)
    if found["open"]:
        return ()
    if close:
        return tuple(Number(f"{kind}.", (value,)) for kind, value in values)
    return tuple(
        Number("1", (APPENDICES + value,)) if kind == "A" else Number(kind if kind == "1" else f"{kind}.", (value,))
        for kind, value in values
        if kind in "1AI一"
    )


def _scheme(name: str) -> str:
    return _TRANSLATED.get(name.lower(), name.lower())


def _values(token: str) -> list[tuple[str, int]]:
    if token.isdigit():
        return [("1", int(token))]
    if token[0] in HAN_DIGITS:
        return [("一", _han(token))]
    values = []
    if re.fullmatch(_ROMAN, token.upper()):
        digits = [_ROMAN_DIGITS[letter] for letter in token.upper()]
        value = sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True))
        values.append(("I" if token.isupper() else "i", value))
    if len(token) == 1 or (token.islower() and token == token[0] * 2 and not values):
        values.append((("A" if token.isupper() else "a") * len(token), ord(token[0].upper()) - 64))
    return sorted(values, key=lambda pair: pair[1])


def _han(numeral: str) -> int:
    total = digit = 0
    for character in numeral.replace("两", "二").replace("〇", "零"):
        if character in "十百":
            total, digit = total + (digit or 1) * (10 if character == "十" else 100), 0
        else:
            digit = "零一二三四五六七八九".index(character)
    return total + digit
