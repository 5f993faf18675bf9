import json
import random
import tracemalloc
from types import SimpleNamespace

import pytest
from apted import APTED, Config
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from rapidfuzz.distance import Levenshtein

from structlift import limits
from structlift.errors import LimitError, StructliftError
from structlift.scoring.table import normalise_table, table_teds, teds_of_normalised
from structlift.scoring.table.soup import by_soup, rewritten

NAMED = ["more", "omnidocbench", "mpdocbench"]


def table(*rows):
    return (
        "<table>" + "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows) + "</table>"
    )


def as_node(element):
    label = element.tag, element.get("colspan", "1"), element.get("rowspan", "1")
    if element.tag == "td":
        return SimpleNamespace(label=label, text=element.text or "", children=[])
    return SimpleNamespace(label=label, text="", children=list(map(as_node, element)))


class Costs(Config):
    def rename(self, one, other):
        return 1 if one.label != other.label else Levenshtein.normalized_distance(one.text, other.text)


def teds_by_apted(gold, pred):
    tables = [etree.HTML(html).find(".//table") for html in (gold, pred)]
    distance = APTED(*map(as_node, tables), Costs()).compute_edit_distance()
    return 1 - distance / max(len(each.findall(".//*")) for each in tables)


@pytest.fixture(scope="module")
def published(data):
    """Each real or probing pair, with what the MORE evaluator made of it."""
    expected = json.loads((data / "more/expected.json").read_text())
    sets = {"recognition/MORE_demo_table": expected["recognition"]["table"], "table_pairs": expected["table_pairs"]}
    pairs = []
    for name, results in sets.items():
        blocks = [
            block for page in json.loads((data / f"more/{name}.json").read_text()) for block in page["layout_dets"]
        ]
        pairs += zip(blocks, results["samples"], strict=True)
    return pairs


@pytest.mark.parametrize("protocol", NAMED)
def test_the_reference_evaluators_strings_and_scores(published, protocol):
    assert len(published) == 38
    for block, sample in published:
        gold, pred = block["html"], block["pred"]
        assert [normalise_table(html, protocol) for html in (gold, pred)] == [sample["norm_gt"], sample["norm_pred"]]
        assert table_teds(gold, pred, protocol) == pytest.approx(sample["TEDS"], abs=1e-9)
        shape = table_teds(gold, pred, protocol, structure_only=True)
        assert shape == pytest.approx(sample["TEDS_structure_only"], abs=1e-9)


def test_the_reference_evaluators_scores_on_omnidocbench(data):
    samples = json.loads((data / "omnidocbench/expected.json").read_text())["end2end"]["quick_match"]["samples"][
        "table"
    ]
    scores = [teds_of_normalised(sample["norm_gt"], sample["norm_pred"], "omnidocbench") for sample in samples]
    assert len(scores) == 7
    assert scores == pytest.approx([sample["TEDS"] for sample in samples], abs=1e-9)


def test_strict_equals_apted_on_real_tables(published):
    pairs = [[normalise_table(block[side], "strict") for side in ("html", "pred")] for block, _ in published]
    pairs = [pair for pair in pairs if all(pair)]
    assert len(pairs) > 25
    for gold, pred in pairs:
        assert teds_of_normalised(gold, pred, "strict") == pytest.approx(max(teds_by_apted(gold, pred), 0))


grids = st.lists(st.lists(st.text("ab", max_size=3), max_size=5), min_size=1, max_size=6)


@given(grids, grids, st.booleans())
def test_equals_apted_on_random_tables(gold_rows, pred_rows, footer):
    gold, pred = table(*gold_rows), table(*pred_rows).replace("<td>a", '<td colspan="2">')
    if footer:
        pred = pred.replace("</table>", "<tfoot><tr><td>a</td></tr></tfoot></table>")
    assert table_teds(gold, pred, "more") == pytest.approx(teds_by_apted(gold, pred))


def test_equals_apted_when_rows_move_past_the_first_band():
    generator = random.Random(0)
    rows = [[generator.randrange(10**4) for _ in range(generator.randint(3, 6))] for _ in range(40)]
    gold, pred = table(*rows), table(*rows[7:], *rows[:7])
    assert table_teds(gold, pred) == pytest.approx(teds_by_apted(gold, pred))


def test_ten_thousand_cells_are_scored_exactly_in_little_memory():
    rows = [[f"{row:03}{column}" for column in range(10)] for row in range(1000)]
    # Every cell is one character in five from its partner, and no nearer to any other.
    gold, pred = table(*rows), table(*([cell + "x" for cell in row] for row in rows))
    table_teds(table("a"), table("b"))
    tracemalloc.start()
    score, peak = table_teds(gold, pred), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score == pytest.approx(1 - 2000 / 11000)
    assert peak < 50e6


TEXTS = ["a", " ", "\n ", "<5", ">", "&amp;", "&lt;", "R&D", "&copy", "&#60", "&x;", "& ", "é", "\t", "\xa0"]
ELEMENTS = ["td", "th", "tr", "thead", "b", "span", "td rowspan='2' colspan=3", 'td class=" a  b" x="&quot;"', "TD"]
ODD = ["<br>", "<br/>", "<img src=a.png>", "<!--a>b-->", "</b>", "<td>", "<td/>", "<math>", "<td", "<pre>", "</br>"]
markup = st.recursive(
    st.sampled_from(TEXTS * 4 + ODD),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag.split()[0]}>", st.sampled_from(ELEMENTS), st.lists(inner)
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(markup, st.sampled_from(["</table>", "", " ", "&lt"]))
def test_rewriting_tag_by_tag_equals_the_whole_soup(inside, end):
    assert rewritten(f"<table>{inside}{end}") == by_soup(f"<table>{inside}{end}")


@given(markup, markup)
def test_strict_stays_between_0_and_1_and_anything_equals_itself(one, other):
    assert 0 <= table_teds(f"<table>{one}", f"<table>{other}") <= 1
    assert table_teds(f"<table>{one}", f"<table>{one}") == table_teds(one, one) == 1


@pytest.mark.parametrize(
    ("gold", "pred", "named", "strict"),
    [
        (table("aaaaa"), table("b", "b", "b"), -0.5, 0),
        (table("a"), table(["z" + "<br>" * 18]), 0.95, 0.5),
        (table(["x&lt;y z"]), table(["x&lt;y q"]), 1, 0.9),
        (table("a"), table("a").replace("<td", '<td colspan=""'), 0, 1),
        ("<table></table>", "<table></table>", 0, 1),
        (table(["10<sup>2</sup>"]), table(["102"]), 1, 0.875),
        (table(["10²"]), table(["102"]), 1, 7 / 8),
        (table(["１２"]), table(["12"]), 1, 1),
        (table("a"), table([" a\n"]), 0.75, 1),
        (table("a"), table("a").upper().replace(">A<", ">a<"), 0, 1),
        (table("ab", "12"), "| a | b |\n|--|--|\n| 1 | 2 |", 0, 1),
        (table("ab", "12"), r"\begin{tabular}{ll}a & b \\ \hline 1 & 2\end{tabular}", 0, 1),
        (table("a"), "", 0, 0),
        ("no table", "nor this", 0, 0),
    ],
)
def test_where_strict_and_the_benchmarks_part(gold, pred, named, strict):
    assert table_teds(gold, pred, "more") == pytest.approx(named)
    assert table_teds(gold, pred) == pytest.approx(strict)


@pytest.mark.parametrize("protocol", ["strict", *NAMED])
def test_head_and_body_sections_are_immaterial(protocol):
    sections = "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td>b</td></tr></tbody></table>"
    assert table_teds(table("a", "b"), sections, protocol) == 1


def test_structure_only_ignores_text_but_not_spans():
    assert table_teds(table("ab"), table("xy"), structure_only=True) == 1
    assert table_teds(table("a"), table("a").replace("<td", "<td rowspan=2"), structure_only=True) == 0.5


@pytest.mark.parametrize("protocol", ["strict", "more"])
def test_a_vast_span_costs_no_more_than_any_wrong_span(protocol):
    assert table_teds(table("a"), table("a").replace("<td", "<td colspan=999999999999"), protocol) == 0.5


@pytest.mark.parametrize("protocol", ["strict", "more"])
def test_tables_past_the_limits_are_refused(protocol):
    with pytest.raises(LimitError, match="cells in a table"):
        table_teds(table("a"), table("a" * (limits.TABLE_CELLS + 1)), protocol)
    with pytest.raises(LimitError, match="rows in a table"):
        table_teds(table("a"), table(*[""] * (limits.TABLE_CELLS + 1)), protocol)
    with pytest.raises(LimitError, match="nest"):
        table_teds(table("a"), table(["<b>" * 5000 + "a"]), protocol)


def test_an_unknown_protocol_gets_a_suggestion():
    with pytest.raises(StructliftError, match="Did you mean 'omnidocbench'"):
        table_teds(table("a"), table("a"), "OmniDocBench1.5")
