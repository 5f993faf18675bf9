"""Quantities and dates: reading them from words, and when two are the same."""

import re
from dataclasses import dataclass, replace
from itertools import product

from structlift.answering.grading import vocabulary as known

_REFERENCE_DIGITS, _REPLY_DIGITS = 2, 3  # The fewest significant digits that a rounded figure must keep.
SLIP = 0.01  # How far rounding along the way may move the result of a calculation.
SIGNS = {"(", "+", *known.MINUS_WORDS, *known.CURRENCIES}
_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)|(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_YEAR = re.compile(r"(?:1[5-9]|2[01])\d\d")
_NUMERAL = re.compile(r"(?=\.?\d)\d{0,30}(?:\.(\d{1,30}))?(?:e([-+]?\d\d?))?")
_DECIMAL_COMMA = re.compile(r"[\d .']+,\d\d?|\d+[. ][\d. ]+,\d+|0,\d+|[1-9]\d{0,2}(?:\.\d{3}){2,}")


@dataclass(slots=True)
class Quantity:
    """`step` is the place value of the last written digit; `size` is the unit, in the base unit of `measure`."""

    number: float
    step: float = 1
    scale: float = 1
    measure: str = ""
    size: float = 1
    direction: str = ""
    bound: str = ""
    is_label: bool = False  # As in "Section 3.10", which is not 3.1.
    dates: tuple[tuple[int, int, int], ...] = ()  # Year, month and day, 0 where not written. 03/04/2021 has two.

    @property
    def digits(self) -> int:
        return len(str(round(abs(self.number) / self.step)))

    def competes_with(self, other: "Quantity") -> bool:
        is_alike = (bool(self.dates), self.is_label) == (bool(other.dates), other.is_label)
        return is_alike and len({self.measure, other.measure} - {""}) < 2


def same(given: Quantity, wanted: Quantity, scale: float = 1, falling: bool = False, tolerance: float = 0) -> bool:
    """The question may have said already what `scale` the answer has, or that it is `falling`."""
    if given.dates and wanted.dates:
        pairs = product(given.dates[: 3 - len(wanted.dates)], wanted.dates[: 3 - len(given.dates)])
        return any(all(part in (0, got) for got, part in zip(*pair, strict=True)) for pair in pairs)
    is_year = wanted.dates and given.scale == 1 and not given.measure  # Or else $1577 million is meant.
    if given.is_label or wanted.is_label or given.dates or is_year:
        return (given.number, given.step, given.scale) == (wanted.number, wanted.step, wanted.scale)
    directions = {given.direction, wanted.direction}
    if directions == {"up", "down"} or {given.bound, wanted.bound} == {"over", "under"}:
        return False
    if given.number * wanted.number < 0 and not (falling and "up" not in directions):
        return False
    if max(scale, given.scale) > 1 and (wanted.step, wanted.scale) == (0.01, 1):  # 303 million, printed as $303.00.
        wanted = replace(wanted, step=10.0 ** -len(f"{wanted.number:.2f}".partition(".")[2].rstrip("0")))
    is_count = wanted.step == wanted.scale == given.scale == scale == 1 and not wanted.measure
    for ratio in _ratios(given, wanted, scale):
        gap, step = abs(given.number) * ratio - abs(wanted.number), given.step * ratio
        if abs(gap) <= max(1e-6 * min(step, wanted.step), tolerance * abs(wanted.number)):
            return True
        may_be_rounded = not is_count and (wanted.digits >= _REFERENCE_DIGITS or 0 < abs(wanted.number) < 1)
        if step < wanted.step and may_be_rounded and -0.500001 < gap / wanted.step < 0.499999:
            return True
        if step > wanted.step and given.digits >= _REPLY_DIGITS and -0.499999 < gap / step < 0.500001:
            return True
    return False


def _ratios(given: Quantity, wanted: Quantity, scale: float) -> list[float]:
    """Each factor that may turn the given number into the wanted one's unit and scale."""
    ratio = given.scale / wanted.scale * (given.size / wanted.size if given.measure and wanted.measure else 1)
    ratios = [ratio] if len({given.measure, wanted.measure} - {""}) < 2 else []
    if {given.measure, wanted.measure} == {"%", ""} and (wanted if given.measure else given).step < 1:
        ratios.append(0.01 if given.measure else 100)
    if ratios and scale > 1 and 1 in (given.scale, wanted.scale):
        ratios.append(ratio / scale if wanted.scale == 1 else ratio * scale)
    if ratios and scale == wanted.scale == 1 < given.scale and wanted.digits >= _REPLY_DIGITS:
        ratios.append(1)  # A reference copied from a table "in millions" often leaves the scale out.
    metres = [(one.measure, one.size, one.scale) == ("m", 1, 1) for one in (given, wanted)]  # Or is "5m" 5 million?
    return [*ratios, 1e6 / wanted.scale if metres[0] else given.scale / 1e6] if sum(metres) == 1 else ratios


def read_quantity(words: list[str], at: int) -> tuple[Quantity, int] | None:
    """The quantity that starts at `at`, with its sign, currency, scale and unit, and its end. `words` is padded."""
    if date := _DATE.fullmatch(words[at]):
        a, b, c = (int(part) for part in date.groups() if part)
        return Quantity(a * 1e8 + b * 1e4 + c, dates=((a, b, c),) if date[1] else ((c, a, b), (c, b, a))), at + 1
    start = at
    while at < start + 4 and words[at] in SIGNS:
        at += 1
    if not (found := _numeral(words, at) if words[at][-1:].isdecimal() else _spelled(words, at)):
        return None
    quantity, signs, is_year = found[0], words[start:at], bool(_YEAR.fullmatch(words[at]))
    quantity.measure = next((known.CURRENCIES[sign] for sign in signs if sign in known.CURRENCIES), "")
    end, is_negative = _read_units(words, found[1], quantity), not known.MINUS_WORDS.isdisjoint(signs)
    if "(" in signs:
        if words[end] != ")":
            return None
        closed, end = end + 1, _read_units(words, end + 1, quantity)
        # After a word or a number, brackets hold an aside: "the north (12%)", "ninety (90) days".
        is_aside = signs[0] == "(" and words[start - 1] not in known.ROLES and words[start - 1] != ""
        has_tail = end > closed and (quantity.scale > 1 or quantity.measure == "%")
        is_negative |= not is_year and (has_tail or not is_aside)
    if is_negative:
        quantity.number, quantity.direction = -quantity.number, "down"
    elif is_year and not quantity.measure and quantity.scale == 1:
        quantity.dates = ((int(quantity.number), 0, 0),)
    return quantity, end


def _numeral(words: list[str], at: int) -> tuple[Quantity, int] | None:
    text, _, below = words[at].partition("/")
    if not text.isdecimal():
        text = text.replace(".", "").replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text.replace(",", "")
        text = text.replace(" ", "").replace("'", "")
    if "/" in below or not (found := _NUMERAL.fullmatch(text)):
        return None
    step = 1e-6 if below else 10.0 ** (int(found[2] or 0) - len(found[1] or ""))
    return Quantity(float(text) / int(below or 1), step), at + 1 + (words[at + 1] in ("st", "nd", "rd", "th"))


def _spelled(words: list[str], at: int) -> tuple[Quantity, int] | None:
    total, group, last, scale = 0.0, 0, 0, 1.0
    for end in range(at, at + 30):
        word = words[end]
        if word in known.NUMBER_WORDS and (not last or (last >= 20 and known.NUMBER_WORDS[word] < 10)):
            last, scale = last + known.NUMBER_WORDS[word], 1
        elif word in known.MULTIPLIERS:
            group, last = group + (last or 1) * known.MULTIPLIERS[word], 0
        elif word in known.SCALES and (group or last):
            scale = known.SCALES[word]
            total, group, last = total + (group + last) * scale, 0, 0
        elif word != "and" or last or end == at or words[end + 1] not in known.NUMBER_WORDS:
            break
    return (Quantity((total + group + last) / scale, scale=scale), end) if end > at else None


def _read_units(words: list[str], at: int, quantity: Quantity) -> int:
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
