"""The words that the rules know. Any other word, in any language, is compared as it is written."""

from itertools import count


def _table(text: str) -> dict[str, str]:
    """From rows of `meaning: word word;`."""
    rows = (row.strip().partition(": ") for row in text.split(";"))
    return {word: meaning for meaning, _, words in rows for word in words.split()}


ARTICLES = set("a an the".split())
ROLES = {";": "comma", "\n": "stop"} | _table("""
    filler: a an the is are was were be been being am do does did has have had having will would shall should can ca wo
        could must may might of in on at to for from by with as into about per via that this these those it its they
        them their he she his her we our you your i there which who whom whose what when where how why also both each
        only just then so thus therefore such approximately approx roughly around nearly exactly according based answer
        context passage document text provided given stated mr mrs ms dr respectively
        是 的 了 在 为 為 约 約 根据 文档 答案 は が を です ます 입니다 คือ;
    and: and & und et и 和 与 與 及 と และ और; or: or / oder ou или 或 还是 または หรือ 또는 या; comma: , |; stop: . ! ?;
    pause: : ( ) [ ] but while whereas although though because however 但;
    not: not no never neither nor wrong incorrect nicht kein pas не 不 没 沒 未 ない ません ไม่ 아니 아닙 नहीं ليس;
    aside: than unlike versus vs compared instead except followed ahead;
    hedge: maybe perhaps possibly alternatively either candidates possibilities""")
SYMBOLS = set("< > = + ≤ ≥ ≠ ^ #".split())
PREFIXES = set("non anti vice deputy sqrt √".split())  # Each makes the next word or number mean something else.
_CONTRASTS = """with without, on off, in out, before after, am pm, bc ad, up down, above below, positive negative,
    north south east west, left right, inside outside, internal external, minimum maximum, min max, enable disable,
    open close, include exclude, male female, upper lower, gross net, high low, for against, first last"""
CONTRASTS = [row.split() for row in _CONTRASTS.split(",")]
CONCLUDING = set("so therefore thus hence summary conclusion conclude rounded rounding".split())

DIRECTIONS = _table("""
    up: increase increased increases increasing rise rises rose risen rising grow grows grew grown growth higher greater
        up gain gained raised 增加 增长 上升;
    down: decrease decreased decreases decreasing fall falls fell fallen falling decline declined declines drop drops
        dropped reduce reduced reduces reduction lower lowered down shrank shrunk 减少 下降""")
MINUS_WORDS = set("- minus negative 负".split())
LOSSES = set("loss losses lost deficit outflow discount".split())
PROFITS = set("income profit earnings surplus".split())
BOUNDS = _table("""over: over above more greater least exceed after >;
    under: under below less fewer most within before <""")
BACKGROUND = set("from than versus vs compared against including".split())  # The figure after one is not the answer.
LABELS = set("table figure fig page pages p section chapter note appendix equation passage exhibit item clause".split())
LABELS |= set("step article version v phase type stage class grade part level tier war".split())  # A name follows.

_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen, zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth,
    零 一 二 三 四 五 六 七 八 九"""
NUMBER_WORDS = {word: value for row in _NUMBERS.split(",") for value, word in enumerate(row.split())} | {"两": 2}
NUMBER_WORDS |= dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), count(20, 10)))
MULTIPLIERS = {"十": 10, "hundred": 100, "dozen": 12, "百": 100, "千": 1000}
_SCALES = _table("""1e3: thousand thousands k 千; 1e4: 万 萬 만; 1e5: lakh lakhs; 1e7: crore crores; 1e8: 亿 億 억;
    1e6: million millions mn mln mio millionen millones; 1e9: billion billions bn bln b mrd milliarden milliards;
    1e12: trillion trillions tn""")
SCALES = {word: float(scale) for word, scale in _SCALES.items()}
MONEY_SCALES = {"m": 1e6, "mm": 1e6, "t": 1e12}
CURRENCIES = _table("""$: $ usd dollar dollars 美元; €: € eur euro euros 欧元; ¥: ¥ jpy yen cny rmb yuan 元 円;
    £: £ gbp; ₹: ₹ inr rs rupee rupees; chf: chf francs; cad: cad; aud: aud; hkd: hkd; sgd: sgd; nzd: nzd; brl: brl""")
DOLLARS = _table("cad: C CA; aud: A AU; hkd: HK; sgd: S; nzd: NZ; brl: R; usd: US")
# Where letter case tells what a word is.
CASED = {numeral: str(n) for n, numeral in enumerate("I II III IV V VI VII VIII IX X XI XII XIII XIV".split(), 1)}
CASED |= {"mW": "milliwatt", "Mb": "megabit", "Gb": "gigabit"}
# Each row is a measure, a size in that measure's base unit, and the unit's spellings.
_UNITS = _table("""% 1: % percent pct per_cent; % .01: bp basis_point; points 1: pp percentage_point percent_point;
    m 1e-9: nm nanometre nanometer; m 1e-6: μm micrometre micrometer micron; m .001: mm millimetre millimeter;
    m .01: cm centimetre centimeter; m 1: m metre meter 米; m 1e3: km kilometre kilometer 公里; m .0254: inch inches;
    m .3048: ft foot feet; m 1609.344: mi mile; ha 1: ha hectare; ha .40468564224: acre; g .001: mg milligram;
    g 1: g gram; g 1e3: kg kilogram 公斤; g 1e6: t tonne ton 吨; g 453.59237: lb; l .001: ml millilitre milliliter;
    l 1: l litre liter; s 1e-9: ns nanosecond; s 1e-6: μs microsecond; s .001: ms millisecond; s 1: s sec second;
    s 60: min minute; s 3600: h hr hour 小时; s 86400: day 天; s 604800: week; month 1: month; month 12: yr year;
    B 1e3: kb kilobyte; B 1e6: mb megabyte; B 1e9: gb gigabyte; B 1e12: tb terabyte; B 125e3: megabit; B 125e6: gigabit;
    W .001: milliwatt; W 1: w watt; W 1e3: kw kilowatt; W 1e6: mw megawatt; W 1e9: gw gigawatt; Wh 1e3: kwh;
    Wh 1e6: mwh; Wh 1e9: gwh; Wh 1e12: twh; Hz 1: hz hertz; Hz 1e3: khz; Hz 1e6: mhz; Hz 1e9: ghz; C 1: c celsius;
    F 1: f fahrenheit; $ 1: us_dollar""") | {word: f"{currency} 1" for word, currency in CURRENCIES.items()}
UNITS = {
    word.replace("_", " ") + plural: (unit.split()[0], float(unit.split()[1]))
    for word, unit in _UNITS.items()
    for plural in (("", "s") if len(word) > 1 and word.isascii() else ("",))
}
MONTHS = "january february march april may june july august september october november december".split()
