import tracemalloc
from statistics import fmean

import pytest
from apted import APTED, Config
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from structlift import outline_teds
from structlift.model import Heading
from structlift.readers.catalogue import catalogue
from structlift.scoring.diff import align_outlines, diff_outlines

REPORT = [(1, "Report"), (2, "Scope"), (2, "Method"), (3, "Data"), (2, "Results")]
outlines = st.lists(st.tuples(st.integers(1, 4), st.text("abc", max_size=4)), max_size=9)


class Titles(Config):
    valuecls = float

    def children(self, node):
        return node[2]

    def rename(self, a, b):
        return 9.0 if (a[0] == 0) != (b[0] == 0) else Levenshtein.normalized_distance(a[1], b[1])


def nested(outline):
    line = [(0, "", [])]
    for level, title in outline:
        while line[-1][0] >= level:
            line.pop()
        line[-1][2].append(node := (level, title, []))
        line.append(node)
    return line[0]


@given(outlines, outlines)
def test_equals_apted(gold, pred):
    distance = APTED(nested(gold), nested(pred), Titles()).compute_edit_distance()
    assert outline_teds(gold, pred) == pytest.approx(max(1 - distance / max(len(gold), len(pred), 1), 0))


@pytest.mark.parametrize(
    ("pred", "score"),
    [
        ([(level + 1, f"**{title.upper()}**") for level, title in REPORT], 1),
        (REPORT[1:], 0.8),
        ([*REPORT, (2, "Invented")], 5 / 6),
        ([], 0),
    ],
)
def test_worked_examples(pred, score):
    assert outline_teds(REPORT, pred) == pytest.approx(score)


def test_levels_1_3_2_are_two_children():
    assert outline_teds([(1, "a"), (3, "b"), (2, "c")], [(1, "a"), (2, "b"), (2, "c")]) == 1


def test_5000_levels():
    chain = [(level, str(level)) for level in range(1, 5001)]
    assert outline_teds(chain, chain[:-1]) == pytest.approx(1 - 1 / 5000)
    assert [change.gold.title for change in diff_outlines(chain, chain[:-1])] == ["5000"]


def test_diff_of_6000_headings_under_one_title_needs_little_memory():
    gold = [(1, "Manual"), *((2 + number % 3, f"Section {number * 7919}") for number in range(6000))]
    pred = [*gold[:99], *gold[100:3000], (2, gold[3000][1]), *gold[3001:]]
    diff_outlines(gold[:300], pred[:300])
    tracemalloc.start()
    changes = diff_outlines(gold, pred)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [(change.kind, change.gold.title) for change in changes] == [
        ("missing", gold[99][1]),
        ("moved", gold[3000][1]),
    ]
    assert peak < 60e6


def test_an_ignorable_heading_may_be_present_or_absent():
    gold = [Heading(1, "Report"), Heading(2, "Aside", ignorable=True), Heading(3, "Data")]
    without = [(1, "Report"), (2, "Data")]
    assert outline_teds(gold, gold) == outline_teds(gold, without) == 1
    assert outline_teds(gold, without, excuse_ignorable=False) == pytest.approx(2 / 3)


def test_real_outlines_against_bookmarks(data):
    def read(name):
        return [entry.structure().outline for entry in catalogue(data / "ohr-bench" / name).values()]

    gold = read("bookmarks")
    flat = [[(1, heading.title) for heading in outline] for outline in gold]
    means = [fmean(map(outline_teds, gold, pred)) for pred in (read("pymupdf4llm"), read("opendataloader"), flat)]
    assert means == pytest.approx([0.468, 0.374, 0.666], abs=0.002)


@pytest.mark.parametrize(
    ("pred", "changes"),
    [
        ([(level + 2, title) for level, title in REPORT], []),
        (REPORT[1:], [("missing", "Report")]),
        ([*REPORT[:2], (2, "Notes"), *REPORT[2:]], [("extra", "Notes")]),
        ([*REPORT[:4], (2, "Findings")], [("renamed", "Results")]),
        ([*REPORT[:3], (2, "Data"), REPORT[4]], [("moved", "Data")]),
        ([REPORT[0], REPORT[4], *REPORT[1:4]], [("moved", "Results")]),
        ([*REPORT[:3], REPORT[4], (3, "Datas")], [("renamed", "Data"), ("moved", "Data")]),
    ],
)
def test_diff_names_the_change(pred, changes):
    assert [(change.kind, (change.gold or change.pred).title) for change in diff_outlines(REPORT, pred)] == changes


@given(outlines, outlines)
def test_diff_accounts_for_every_heading(gold, pred):
    kinds = [change.kind for change in diff_outlines(gold, pred)]
    assert len(gold) - kinds.count("missing") == len(pred) - kinds.count("extra")
    assert (not kinds) == (outline_teds(gold, pred) == 1)
    assert not diff_outlines(gold, gold)
    aligned = align_outlines(gold, pred)
    assert [row.gold for row in aligned if row.gold is not None] == list(range(len(gold)))
    assert sorted(row.pred for row in aligned if row.pred is not None) == list(range(len(pred)))
