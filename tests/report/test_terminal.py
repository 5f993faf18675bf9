import re

import pytest

from structlift.report.terminal import print_summary
from support.planted_runs import OUTLINE, at_rates, planted_summary

RATES = {"toc:gold": 0.8, "toc:good": 0.6}


@pytest.fixture
def printed(tmp_path, capsys, monkeypatch):
    def show(width, outcome=None, **options):
        monkeypatch.setenv("COLUMNS", str(width))
        print_summary(planted_summary(tmp_path, outcome or at_rates(RATES), **options))
        return capsys.readouterr().out

    return show


def figures(output, condition):
    tables = output.partition("Differences are")[0]
    return [word for line in tables.splitlines() if line.startswith(f"{condition} ") for word in line.split()[1:]]


def test_every_width_shows_the_same_figures_and_keeps_within_it(printed):
    whole = figures(printed(200), "toc:good")
    assert [word for word in whole if not re.search(r"[\[\]]", word)] == "65.0 100.0 +25.0* -20.0* 56%".split()
    for width in (50, 80, 120):
        output = printed(width)
        assert figures(output, "toc:good") == whole
        assert max(map(len, output.splitlines())) <= width and "\x1b" not in output


def test_a_name_wider_than_the_terminal_is_whole(printed):
    name = "a-very-long-parser-name" * 5
    assert "40.0" in figures(printed(80, outlines={"gold": OUTLINE, name: OUTLINE}), f"toc:{name}")


def test_columns_with_nothing_measured_are_left_out(printed):
    def unasked(row, document, question):
        row.status, row.reply = "unasked", None

    output = printed(120, unasked, answerer="none")
    assert "Evidence recall %" in output and not re.search(r"Accuracy|Not asked|Recovered|None|nan", output)


def test_counts_appear_once_any_row_failed(printed):
    def one_failure(row, document, question):
        failed = (row.condition, document, question) == ("fixed", 0, 0)
        row.status, row.correct = ("timeout", None) if failed else ("ok", True)

    output = printed(120, one_failure)
    assert re.search(r"recall % +Not asked", output) and figures(output, "fixed")[-2:] == ["100.0", "1"]


def test_tokens_appear_once_a_condition_leaves_its_budget_unused(printed):
    def short(row, document, question):
        row.correct, row.context_tokens = True, 200 if row.condition == "toc:poor" else 500

    assert "Tokens" not in printed(120) and "200" in figures(printed(120, short), "toc:poor")


def test_ablation_tables_keep_users_text_as_text(printed):
    model = {"endpoint": "http://127.0.0.1:1/v1", "model": "[red]x[/red]:smile:\x1b[2J"}
    ablation = {"damage": {"kinds": ["flatten"]}, "repair": ["poor"], "sweep": {"answerer": [model]}}
    output = printed(80, at_rates({"repair poor: levels": 0.8, "damage flatten 1": 0.1}), ablation=ablation)
    assert re.search(r"flatten +1 +0.0 +0.0 +-25.0\*", output)
    assert output.index("poor: levels") < output.index("poor: headings")
    assert "[red]x[/red]:smile:" in output and "\x1b" not in output
