"""Quantities and dates: reading them from tokens, and when two are the same."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from structlift.answering.grading import vocabulary as known

# The fewest significant digits that a rounded figure must keep.
REFERENCE_DIGITS = 2
REPLY_DIGITS = 3
_NUMERIC_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)|(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_NUMERAL = re.compile(r"(\d{0,30})(?:\.(\d{1,30}))?(?:e([-+]?\d\d?))?")
_OTHER_DECIMAL = re.compile(r"[\d .']+,\d\d?|\d+[. ][\d. ]+,\d+|0,\d+|[1-9]\d{0,2}(?:\.\d{3}){2,}")
_SUFFIXES = frozenset({"st", "nd", "rd", "th"})


@dataclass(slots=True)
class Amount:
    """`step` is the place value of the last written digit; `size` is the unit, in the base unit of `measure`."""

    number: float
    step: float = 1
    scale: float = 1
    measure: str = ""
    size: float = 1
    direction: str = ""
    bound: str = ""
    is_year: bool = False

    @property
    def digits(self) -> int:
        return len(str(round(abs(self.number) / self.step)))


@dataclass(slots=True)
class Date:
    """Parts not written are 0. `swappable` marks a date such as 03/04/2021."""

    year: int
    month: int
    day: int
    swappable: bool = False


Quantity = Amount | Date


@dataclass(frozen=True, slots=True)
class Setting:
    """What the question has said already: the scale of the answer, or that it is a fall."""

    scale: float = 1
    falling: bool = False


def same(given: Quantity, wanted: Quantity, setting: Setting) -> bool:
    if isinstance(wanted, Date):
        return isinstance(given, Date) and _same_date(given, wanted)
    if isinstance(given, Date):
        return wanted.is_year and given.year == wanted.number
    if any(a and b and a != b for a, b in ((given.direction, wanted.direction), (given.bound, wanted.bound))):
        return False
    if given.number * wanted.number < 0 and not (setting.falling and "up" not in (given.direction, wanted.direction)):
        return False
    return _same_amount(given, wanted, setting) or _same_amount(_m_as_million(given), _m_as_million(wanted), setting)


def compete(one: Quantity, other: Quantity) -> bool:
    """Whether the two could answer the same question."""
    if isinstance(one, Date) or isinstance(other, Date) or one.is_year or other.is_year:
        return all(isinstance(figure, Date) or figure.is_year for figure in (one, other))
    return one.measure == other.measure or not (one.measure and other.measure)


def _same_date(given: Date, wanted: Date) -> bool:
    if wanted.year not in (0, given.year):
        return False
    if given.swappable != wanted.swappable and (given.day, given.month) == (wanted.month, wanted.day):
        return True
    return given.month == wanted.month and wanted.day in (0, given.day)


def _m_as_million(quantity: Amount) -> Amount:
    is_m = (quantity.measure, quantity.size, quantity.scale) == ("length", 1, 1)
    return replace(quantity, measure="", scale=1e6) if is_m else quantity


def _same_amount(given: Amount, wanted: Amount, setting: Setting) -> bool:
    ratio = given.scale / wanted.scale
    if given.measure and wanted.measure:
        if given.measure != wanted.measure:
            return False
        ratio *= given.size / wanted.size
    ratios = [ratio]
    if {given.measure, wanted.measure} == {"%", ""} and (wanted if given.measure else given).step < 1:
        ratios.append(0.01 if given.measure else 100)
    if setting.scale > 1 and {given.scale, wanted.scale} == {1, setting.scale}:
        ratios.append(given.size / wanted.size)
    # A reference copied from a table "in millions" often leaves the scale out.
    copied = setting.scale == wanted.scale == 1 < given.scale and wanted.digits >= REPLY_DIGITS and not wanted.is_year
    if copied and abs(given.number) == abs(wanted.number):
        return True
    return any(_rounds(given, wanted, ratio) for ratio in ratios)


def _rounds(given: Amount, wanted: Amount, ratio: float) -> bool:
    gap, step = abs(given.number) * ratio - abs(wanted.number), given.step * ratio
    if abs(gap) <= 1e-6 * min(step, wanted.step):
        return True
    if given.is_year or wanted.is_year:
        return False
    if step < wanted.step:
        is_count = wanted.step == wanted.scale == 1 and not wanted.measure
        return not is_count and wanted.digits >= REFERENCE_DIGITS and -0.500001 < gap / wanted.step < 0.499999
    return given.digits >= REPLY_DIGITS and -0.499999 < gap / step < 0.500001


def read_date(words: Sequence[str], at: int) -> tuple[Date, int] | None:
    """The date that starts at `at`, and where it ends. `words` is padded with empty strings."""
    if len(words[at]) >= 8 and (found := _NUMERIC_DATE.fullmatch(words[at])):
        if found[1]:
            return Date(int(found[1]), int(found[2]), int(found[3])), at + 1
        day, month, year = map(int, found.groups()[3:])
        return (Date(year, day, month) if month > 12 else Date(year, month, day, day <= 12)), at + 1
    year = _year(words[at]) if words[at + 1] == "年" else 0
    start = at + 2 * bool(year)
    if words[start + 1] == "月" and (month := _day(words[start])):
        day = _day(words[start + 2]) if words[start + 3] in ("日", "号") else 0
        return Date(year, month, day), start + 2 + 2 * bool(day)
    if day := _day(words[at]):
        at += 1 + (words[at + 1] in _SUFFIXES)
        at += words[at] in ("of", ".")
    if not (month := known.MONTHS.get(words[at], 0)):
        return None
    at += 1 + (words[at + 1] == "." and len(words[at]) <= 4)
    if not day and (day := _day(words[at])):
        at += 1 + (words[at + 1] in _SUFFIXES)
    gap = words[at] in (",", "of")
    if year := _year(words[at + gap]):
        at += gap + 1
    return (Date(year, month, day), at) if day or year else None


def _day(word: str) -> int:
    return int(word) if len(word) <= 2 and word.isdecimal() and int(word) <= 31 else 0


def _year(word: str) -> int:
    return int(word) if len(word) == 4 and word.isdecimal() and 1500 <= int(word) <= 2199 else 0


def read_quantity(words: Sequence[str], at: int) -> tuple[Amount, int] | None:
    """The quantity that starts at `at`, with its sign, currency, scale and unit, and where it ends."""
    start, currency, negative, bracket = at, "", False, -1
    while at < start + 4:
        if words[at] in known.CURRENCIES:
            currency = known.CURRENCIES[words[at]]
        elif words[at] == "(" and bracket < 0:
            bracket = at
        elif words[at] in known.MINUS_WORDS:
            negative = True
        elif words[at] != "+" and words[at : at + 2] != ["us", "$"]:
            break
        at += 1
    found = _numeral(words, at) if words[at][-1:].isdecimal() else _spelled(words, at)
    if found is None:
        return None
    quantity, digits_end = found
    quantity.measure = currency
    end = _read_units(words, digits_end, quantity)
    if bracket >= 0:
        if words[end] != ")":
            return None
        closed, end = end + 1, _read_units(words, end + 1, quantity)
        # After a word or a number, brackets hold an aside: "the north (12%)", "ninety (90) days".
        previous = words[start - 1]
        aside = bracket == start and previous not in known.ROLES and previous != ""
        has_tail = end > closed and (quantity.scale > 1 or quantity.measure == "%")
        negative |= (not aside or has_tail) and not _year(words[at])
    quantity.is_year = bool(_year(words[at])) and not negative and not quantity.measure and quantity.scale == 1
    if negative:
        quantity.number, quantity.direction = -quantity.number, "down"
    return quantity, end


def _numeral(words: Sequence[str], at: int) -> tuple[Amount, int] | None:
    text = words[at]
    if not text.isdecimal():
        text = text.replace(".", "").replace(",", ".") if _OTHER_DECIMAL.fullmatch(text) else text.replace(",", "")
        text = text.replace(" ", "").replace("'", "")
    if not (found := _NUMERAL.fullmatch(text)):
        return None
    step = 10.0 ** (int(found[3] or 0) - len(found[2] or ""))
    return Amount(float(text), step), at + 1 + (words[at + 1] in _SUFFIXES)


def _spelled(words: Sequence[str], at: int) -> tuple[Amount, int] | None:
    if words[at] not in known.NUMBER_WORDS and words[at] not in known.MULTIPLIERS:
        return None
    total = group = last = 0.0
    scale = 1.0
    for end in range(at, at + 30):
        word = words[end]
        if word in known.NUMBER_WORDS and (not last or (last >= 20 and known.NUMBER_WORDS[word] < 10)):
            if last and word == "second" and words[end + 1] in ("", "."):
                break
            last, scale = last + known.NUMBER_WORDS[word], 1
        elif word in known.MULTIPLIERS:
            group, last = group + (last or 1) * known.MULTIPLIERS[word], 0
        elif word in known.SCALES and (group or last):
            scale = known.SCALES[word]
            total, group, last = total + (group + last) * scale, 0, 0
        elif word != "and" or last or words[end + 1] not in known.NUMBER_WORDS:
            break
    return Amount((total + group + last) / scale, scale=scale), end


def _read_units(words: Sequence[str], at: int, quantity: Amount) -> int:
    if quantity.measure in known.CURRENCIES and words[at] in known.MONEY_SCALES:
        quantity.scale, at = known.MONEY_SCALES[words[at]], at + 1
    for _ in range(2):
        if scale := known.SCALES.get(words[at]) or known.MULTIPLIERS.get(words[at]):
            quantity.scale, at = quantity.scale * scale, at + 1
    at += words[at] in ("°", "degrees")
    pair = f"{words[at]} {words[at + 1]}"
    if unit := known.UNITS.get(pair) or known.UNITS.get(words[at]):
        quantity.measure, quantity.size = unit
        at += 1 + (pair in known.UNITS)
    return at
