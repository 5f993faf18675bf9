"""How the number of a list's item is printed."""

_ROMAN = {
    "M": 1000,
    "CM": 900,
    "D": 500,
    "CD": 400,
    "C": 100,
    "XC": 90,
    "L": 50,
    "XL": 40,
    "X": 10,
    "IX": 9,
    "V": 5,
    "IV": 4,
    "I": 1,
}
_HAN = "〇一二三四五六七八九"
_LARGEST_SPELLED = 4000


def spelled(number: int, format: str | None) -> str:
    """In one of Word's number formats; in digits for those that are rare."""
    format = format or ""
    if format == "none":
        return ""
    if 0 < number < _LARGEST_SPELLED and format.endswith(("Letter", "Roman")):
        text = (
            chr(ord("A") + (number - 1) % 26) * ((number + 25) // 26) if format.endswith("Letter") else _roman(number)
        )
        return text.lower() if format.startswith("lower") else text
    if 0 < number < 100 and "Counting" in format:
        tens, ones = divmod(number, 10)
        return _HAN[tens] * (tens > 1) + "十" * (tens > 0) + _HAN[ones] * (ones > 0)
    if 0 < number <= 20 and format.startswith("decimalEnclosedCircle"):
        return chr(ord("①") + number - 1)
    return f"{number:02}" if format == "decimalZero" else str(number)


def _roman(number: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        text, number = text + letters * (number // worth), number % worth
    return text
