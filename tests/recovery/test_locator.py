"""Finding quotations."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.model import DocumentBuilder, Kind
from structlift.readers import catalogue, read_questions
from structlift.recovery.anchoring import Locator
from structlift.recovery.anchoring.locator import MOST_OCCURRENCES
from structlift.text.folding import codes_of, fold, fold_with_offsets
from support.documents_by_page import paged, unpaged

PUMP = "The northern pump lifted 4,200 litres of water each hour during the dry season."
FILLER = "Nothing in this sentence matters to anybody. " * 8


def quoted(document, quotation, pages=()):
    return [[document.text_of(span) for span in found.spans] for found in Locator(document).locate(quotation, pages)]


def plain(text):
    builder = DocumentBuilder()
    builder.add(Kind.PARAGRAPH, text)
    return builder.build("", "")


@given(st.text())
def test_folding_a_text_and_a_quotation_agree(text):
    folded, offsets = fold_with_offsets(codes_of(text))
    assert folded == fold(text)
    assert all(character in fold(text[offset]) for character, offset in zip(folded, offsets, strict=True))


@pytest.mark.parametrize(
    ("markdown", "quotation", "printed"),
    [
        ("It is a well-known ﬁlter.", "WELL KNOWN filter", "well-known ﬁlter"),
        ("| Region | Revenue |\n|-|-|\n| North | 1,200 |", "North & 1 , 200", "North | 1,200"),
        ("公司全年收入增长１２％，利润下降。", "收入增长 12", "收入增长１２"),
        ("ฉันชอบกินข้าวมาก", "กินข้าว", "กินข้าว"),
        ("It fell (by 3%). Then rose.", "(by 3%)", "(by 3%)"),
    ],
)
def test_case_spacing_and_punctuation_do_not_matter(markdown, quotation, printed):
    assert quoted(unpaged(markdown), quotation) == [[printed]]


@pytest.mark.parametrize(
    ("text", "quotation"),
    [
        ("It cost 1,350.", "35"),
        ("It cost 1,350.", "350"),
        ("कुतुब", "किताब"),
        (PUMP, "..."),
        (PUMP, ""),
        ("", PUMP),
        ("Net cash from investing activities | 17", "Net cash from investing activities | 662 | 512"),
        (PUMP + FILLER, "The southern mill ground eleven tonnes of wheat during the week."),
    ],
)
def test_what_is_not_there_is_not_found(text, quotation):
    assert quoted(unpaged(text), quotation) == []


def test_the_stated_pages_come_first_and_occurrences_are_capped():
    document = paged(PUMP, FILLER, PUMP)
    first, _, last = ((block.span,) for block in document.blocks)
    locate = Locator(document).locate
    assert [found.spans for found in locate(PUMP, [3])] == [last]
    assert [found.spans for found in locate(PUMP, [2])] == [found.spans for found in locate(PUMP, [9])] == [first, last]
    assert len(Locator(paged(*[PUMP] * 80)).locate(PUMP)) == MOST_OCCURRENCES


def test_noise_lowers_the_share_found():
    noisy = PUMP.replace("northern", "northem").replace("litres", "1itres").replace("The", "Tne")
    document = unpaged(f"{FILLER}{noisy} {FILLER}")
    assert quoted(document, PUMP) == [[noisy.rstrip(".")]]
    assert Locator(document).locate(PUMP)[0].found == pytest.approx(1 - 4 / len(fold(PUMP)))


def test_noise_in_chinese():
    document = unpaged("本节说明经营情况。报告期内公司实现营业收人五百亿元，同比增长百分之十二。下节说明风险。")
    assert quoted(document, "报告期内公司实现营业收入五百亿元，同比增长百分之十二") == [
        ["报告期内公司实现营业收人五百亿元，同比增长百分之十二"]
    ]


@pytest.mark.parametrize(
    ("quotation", "parts"),
    [
        ("The northern pump lifted ... dry season", ["The northern pump lifted", "dry season"]),
        (PUMP, ["The northern pump lifted 4,200 litres of", "water each hour during the dry season"]),
    ],
)
def test_skipped_text_is_left_out_of_the_spans(quotation, parts):
    document = unpaged(PUMP.replace("of water", f"of\n\n{FILLER}\n\nwater"))
    assert quoted(document, quotation) == [parts]
    assert Locator(document).locate(quotation)[0].found == 1


def test_a_very_long_text_gives_what_a_scan_gives():
    rng = random.Random(0)
    text = " ".join("".join(rng.choices("abcdefgh", k=7)) for _ in range(90_000))
    locator = Locator(plain(text))
    for start in rng.sample(range(0, len(text) - 50, 8), 50):
        assert [found.spans for found in locator.locate(text[start : start + 39])] == [((start, start + 39),)]


@given(st.text("ab c\n收ß", max_size=120), st.text("ab c.…收ß", max_size=60))
def test_spans_are_ordered_and_apart(text, quotation):
    document = plain(text)
    for found in Locator(document).locate(quotation):
        edges = [edge for span in found.spans for edge in span]
        assert edges == sorted(edges) and edges[-1] <= len(document.text) and 0.5 <= found.found <= 1


@pytest.mark.parametrize(("source", "least"), [("gt", 0.985), ("MinerU", 0.95)])
def test_real_evidence_is_found(data, source, least):
    locators = {id: Locator(entry.document()) for id, entry in catalogue(data / "ohr-bench" / source).items()}
    questions = [question for question in read_questions(data / "ohr-bench/qas.json") if question.evidence]
    found = [bool(locators[q.doc].locate(quotation, q.pages)) for q in questions for quotation in q.evidence[0]]
    assert sum(found) >= least * len(found)
