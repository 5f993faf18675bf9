import csv
import io
import json

import lxml.html
import pyromark
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from structlift.api import rebuild_reports
from structlift.report.exports import as_csv, as_latex, as_markdown
from structlift.report.table import Column, Table, percent, words
from support.planted_runs import at_rates, plant_run

NAMES = st.text("ab1 _*`[]()<>|&~$#%{}\\^!:/=;", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


def table_of(name):
    return Table.of("Title", words("Name", [name], "name"), [Column("Share", [percent(-0.5)], "share")])


def rendered(markdown):
    options = pyromark.Options
    extensions = options.ENABLE_TABLES | options.ENABLE_STRIKETHROUGH | options.ENABLE_MATH
    return lxml.html.fromstring(pyromark.html(markdown, options=extensions))


def test_each_export_holds_the_same_figures(tmp_path):
    plant_run(tmp_path, at_rates({"toc:gold": 0.8, "toc:good": 0.6}), ablation={"repair": ["poor"]})
    rebuild_reports(tmp_path)
    stored = json.loads((tmp_path / "summary.json").read_bytes())["conditions"]
    rows = {row["condition"]: row for row in csv.DictReader(io.StringIO((tmp_path / "summary.csv").read_text()))}
    assert list(rows) == list(stored) and "repair poor: levels" in rows
    good, (low, high) = rows["toc:good"], stored["toc:good"]["lift"]["accuracy"]["interval"]
    numbers = [float(good[key]) for key in ("accuracy", "accuracy_lift", "accuracy_lift_low", "outline_score")]
    assert numbers == [0.65, 0.25, low, 0.5] and good["accuracy_lift_significant"] == "True"
    assert rows["fixed"]["accuracy_lift"] == ""

    interval = f"[{100 * low:+.1f}, {100 * high:+.1f}]"
    page = rendered((tmp_path / "summary.md").read_text())
    assert f"+25.0* {interval}" in page.xpath("//tr[td='toc:good']/td/text()")
    assert page.xpath("//li/text()")[0].startswith("The reference structure (gold) lifts accuracy")
    assert rf"+25.0$^*$ {interval}" in (tmp_path / "summary.tex").read_text()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", '=A1,"\n=B1'])
def test_a_spreadsheet_sees_no_formula_but_negative_numbers_stay_numbers(name):
    assert list(csv.reader(io.StringIO(as_csv(table_of(name))))) == [["name", "share"], [f"'{name}", "-0.5"]]


@given(NAMES)
@example("<img src=x> [a](b) a|b \\| &amp; __a__ a_b")
def test_markdown_renders_a_name_as_it_was_written(name):
    page = rendered(as_markdown([table_of(name)], [f"Of {name}"], "recipe"))
    assert [(cell.text, len(cell)) for cell in page.iter("td")] == [(name, 0), ("-50.0", 0)]
    assert [(item.text, len(item)) for item in page.iter("li")] == [(f"Of {name}", 0)]


@given(NAMES.filter(lambda name: "`" not in name))
@example(r"\input{secret} 100% a_b & $x$")
def test_latex_typesets_a_name_as_it_was_written(name):
    signs = {"textbackslash": "\\", "textasciitilde": "~", "textasciicircum": "^", "textbar": "|"}
    signs |= {"textless": "<", "textgreater": ">"}
    context = get_default_latex_context_db()
    context.add_context_category("signs", [MacroTextSpec(*sign) for sign in signs.items()], prepend=True)
    lines = as_latex([table_of(name)], "recipe").splitlines()
    cell, number = lines[lines.index(r"\midrule") + 1].split(" & ")
    assert LatexNodes2Text(context, strict_latex_spaces=True).latex_to_text(cell) == name
    assert number == r"\textminus{}50.0 \\"
