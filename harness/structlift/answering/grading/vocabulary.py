"""The words that the rules know. Any other word, in any language, is compared as it is written."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in groups.items() for word in words.split()}


ARTICLES = _words("a an the")
ROLES = _table(
    {
        "filler": """a an the is are was were be been being am do does did has have had having will would shall should
            can ca wo could must may might of in on at to for from by with as into about per via that this these those
            it its they them their he she his her we our you your i there which who whom whose what when where how why
            also both each only just then so thus therefore such approximately approx roughly around nearly exactly
            according based answer context passage document text provided given stated mr mrs ms dr respectively
            是 的 了 在 为 為 约 約 根据 文档 答案 は が を です ます 입니다 คือ""",
        "and": "and & und et и 和 与 與 及 と และ और",
        "or": "or / oder ou или 或 还是 または หรือ 또는 या",
        "comma": ", ; |",
        "stop": ". ! ? \n",
        "pause": ": ( ) [ ] but while whereas although though because however 但",
        "not": """not no never neither nor wrong incorrect nicht kein pas не
            不 没 沒 未 ない ません ไม่ 아니 아닙 नहीं ليس""",
        "aside": "than unlike versus vs compared instead except followed ahead",
        "hedge": "maybe perhaps possibly alternatively either candidates",
    }
)
SYMBOLS = _words("< > = + ≤ ≥ ≠ ^ #")

DIRECTIONS = _table(
    {
        "up": """increase increased increases increasing rise rises rose risen rising grow grows grew grown growth
            higher greater up gain gained raised 增加 增长 上升""",
        "down": """decrease decreased decreases decreasing fall falls fell fallen falling decline declined declines drop
            drops dropped reduce reduced reduces reduction lower lowered down shrank 减少 下降""",
    }
)
MINUS_WORDS = _words("- minus negative 负")
LOSSES = _words("loss losses lost deficit outflow discount")
PROFITS = _words("income profit earnings surplus")
BOUNDS = _table({"over": "over above more greater least exceed exceeding >", "under": "under below less fewer most <"})
# Words of a reference that a terse reply may leave off its figure.
LEADS = _words("within every")
# A figure after one of these is a place in the document, or background to another figure.
PLACES = _words("table figure fig page pages p section chapter note appendix equation passage exhibit item")
BACKGROUND = _words("from than versus vs compared against including")

_COUNTING = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
NUMBER_WORDS = (
    {
        word: value
        for row in (_COUNTING, _ORDINALS, "零 一 二 三 四 五 六 七 八 九")
        for value, word in enumerate(row.split())
    }
    | {word: 10 * tens for tens, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)}
    | {"两": 2}
)
MULTIPLIERS = {"十": 10, "hundred": 100, "dozen": 12, "百": 100, "千": 1000}
_SCALES = {
    1e3: "thousand thousands k 千",
    1e4: "万 萬 만",
    1e5: "lakh lakhs",
    1e6: "million millions mn mln mio millionen millones",
    1e7: "crore crores",
    1e8: "亿 億 억",
    1e9: "billion billions bn bln b mrd milliarden milliards",
    1e12: "trillion trillions tn",
}
SCALES = {word: scale for scale, words in _SCALES.items() for word in words.split()}
MONEY_SCALES = {"m": 1e6, "mm": 1e6, "t": 1e12}

CURRENCIES = _table(
    {
        "$": "$ usd dollar dollars 美元",
        "€": "€ eur euro euros 欧元",
        "£": "£ gbp",
        "¥": "¥ jpy yen cny rmb yuan 元 円",
        "₹": "₹ inr rs rupee rupees",
        "chf": "chf francs",
    }
)
_UNITS: dict[str, dict[float, str]] = {
    "%": {1: "% percent pct", 0.01: "bp bps"},
    "points": {1: "pp"},
    "length": {
        1e-9: "nm nanometre nanometer",
        1e-6: "μm micrometre micrometer micron",
        1e-3: "mm millimetre millimeter",
        1e-2: "cm centimetre centimeter",
        1: "m metre meter 米",
        1e3: "km kilometre kilometer 公里",
        0.0254: "inch inches",
        0.3048: "ft foot feet",
        1609.344: "mi mile",
    },
    "area": {1e4: "ha hectare", 4046.8564224: "acre"},
    "mass": {1e-3: "mg milligram", 1: "g gram", 1e3: "kg kilogram 公斤", 1e6: "t tonne ton 吨", 453.59237: "lb"},
    "volume": {1e-3: "ml millilitre milliliter", 1: "l litre liter"},
    "time": {
        1e-9: "ns nanosecond",
        1e-6: "μs microsecond",
        1e-3: "ms millisecond",
        1: "s sec second",
        60: "min minute",
        3600: "h hr hour 小时",
        86400: "day 天",
        604800: "week",
    },
    "months": {1: "month", 12: "yr year"},
    "bytes": {1e3: "kb kilobyte", 1e6: "mb megabyte", 1e9: "gb gigabyte", 1e12: "tb terabyte"},
    "power": {1: "w watt", 1e3: "kw kilowatt", 1e6: "mw megawatt", 1e9: "gw gigawatt"},
    "energy": {1e3: "kwh", 1e6: "mwh", 1e9: "gwh", 1e12: "twh"},
    "frequency": {1: "hz hertz", 1e3: "khz", 1e6: "mhz", 1e9: "ghz"},
    "celsius": {1: "c celsius"},
    "fahrenheit": {1: "f fahrenheit"},
}
UNITS: dict[str, tuple[str, float]] = {
    word + plural: (measure, size)
    for measure, sizes in _UNITS.items()
    for size, words in sizes.items()
    for word in words.split()
    for plural in (("", "s") if len(word) > 1 else ("",))
} | {word: (currency, 1) for word, currency in CURRENCIES.items()}
UNITS |= {"per cent": ("%", 1), "basis points": ("%", 0.01), "us dollars": ("$", 1)}
UNITS |= {f"{share} {point}": ("points", 1) for share in ("percentage", "percent") for point in ("point", "points")}

_MONTHS = "january february march april may june july august september october november december"
MONTHS = {name: month for month, full in enumerate(_MONTHS.split(), 1) for name in (full, full[:3])} | {"sept": 9}
