import json
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from structlift import limits
from structlift.errors import LimitError, StructliftError
from structlift.scoring.formula import FormulaScore, compare_formulas, formula_cdm
from structlift.scoring.formula.matching import match_pictures
from structlift.scoring.formula.published import Picture, published_picture

PROTOCOLS = ["strict", "more", "omnidocbench", "mpdocbench"]


@pytest.fixture(scope="module")
def published(data):
    """Pairs by set, each with the MORE evaluator's CDM and the boxes that XeLaTeX gave it."""
    expected = json.loads((data / "more/expected.json").read_text())

    def samples(name, results):
        blocks = [
            block for page in json.loads((data / f"more/{name}.json").read_text()) for block in page["layout_dets"]
        ]
        return [
            {"gt": block["latex"], "pred": block["pred"], **sample}
            for block, sample in zip(blocks, results["samples"], strict=True)
        ]

    pages = json.loads((data / "omnidocbench/expected.json").read_text())["end2end"]["quick_match"]
    return {
        "real": samples("recognition/MORE_demo_formula", expected["recognition"]["formula"]),
        "probes": samples("formula_pairs", expected["formula_pairs"]),
        "pages": pages["samples"]["display_formula"],
    }


@pytest.mark.parametrize("protocol", PROTOCOLS[1:])
def test_agrees_with_the_reference_evaluator_on_real_formulas(published, protocol):
    samples = published["real"] + published["pages"]
    differences = [formula_cdm(sample["gt"], sample["pred"], protocol) - sample["CDM"] for sample in samples]
    assert len(differences) == 28
    assert abs(mean(differences)) < 0.02
    assert mean(map(abs, differences)) < (0.01 if protocol == "more" else 0.02)


def test_gives_the_reference_evaluators_score_on_every_probe(published):
    scores = [formula_cdm(sample["gt"], sample["pred"], "more") for sample in published["probes"]]
    assert scores == [sample["CDM"] for sample in published["probes"]]


def test_matching_xelatexs_own_boxes_gives_the_reference_score(published):
    samples = [
        each for each in published["real"] + published["probes"] if each["glyphs"] and all(each["glyphs"].values())
    ]
    assert len(samples) == 60
    for sample in samples:
        gold, pred = (Picture(tuple(side["size"]), side["tokens"], side["boxes"]) for side in sample["glyphs"].values())
        assert match_pictures(gold, pred) == sample["CDM"]


def test_tokens_are_the_reference_evaluators_and_land_where_xelatex_puts_them(published):
    errors = []
    for sample in published["real"] + published["probes"]:
        for side, drawn in (sample["glyphs"] or {}).items():
            if drawn and drawn["tokens"]:
                picture = published_picture(sample[side], 300)
                assert picture.tokens == drawn["tokens"]
                errors += abs(np.subtract(picture.boxes, drawn["boxes"])).max(axis=1).tolist()
    assert len(errors) > 1500
    assert np.median(errors) <= 1
    assert np.percentile(errors, 95) <= 6


@pytest.mark.parametrize(
    ("gold", "pred", "named", "strict"),
    [
        ("k^3", "k_3", 1, 0.75),
        ("e^{x+1}+y=3", "e^{x}+1+y=3", 1, 0.875),
        (r"u\leftarrow w", r"u\rightarrow w", 1, 2 / 3),
        (r"\text{да}+1", r"\text{нет}+1", 1, 4 / 9),
        ("+".join(["abcde"] * 30) + "=1", "+".join(["abcde"] * 30) + "=99999", 1, 360 / 366),
        (r"\text{面积}=x", r"\text{体重}=x", 0.5, 0.5),
        (r"a \neq b", r"a \ne b", 0.667, 1),
        (r"\begin{gathered}a+b\end{gathered}", r"\begin{gathered}a+b\end{gathered}", 0, 1),
        ("a-b", "b-a", 1, 1 / 3),
        (r"\mathbb{R}", "R", 1, 0.5),
        (r"\sqrt{x", r"$\sqrt{x$", 0, 1),
    ],
)
def test_where_strict_and_the_benchmarks_part(gold, pred, named, strict):
    assert formula_cdm(gold, pred, "more") == named
    assert formula_cdm(gold, pred) == pytest.approx(strict)


def test_display_marks_inside_merged_formulas_cost_only_under_the_benchmarks():
    gold = r"\begin{array}{l} {a=b} \\ {c=d} \\ {e=f} \end{array}"
    pred = r"\begin{array}{l} {\[a=b\]} \\ {\[c=d\]} \\ {\[e=f\]} \end{array}"
    assert formula_cdm(gold, pred, "more") < 0.9
    assert formula_cdm(gold, pred) == 1


@pytest.mark.parametrize(
    "spellings",
    [
        (r"\alpha\le\beta", "α ≤ β", r"$$\alpha \leqslant \beta$$", r"\[\alpha\leq\beta\]", "```latex\nα≤β\n```"),
        (r"a\ne b", r"a\not=b", "a≠b"),
        (r"x\notin A", r"x\not\in A"),
        ("x_i^2", "x^{2}_{i}", "{x}_i^2", "xᵢ²"),
        ("f'(x)", r"f^{\prime}\left(x\right)", r"f′\bigl(x\bigr)"),
        (r"\frac12", r"\dfrac{1}{2}", r"{1\over2}"),
        (r"\lim_{n\to\infty}", r"\operatorname*{lim}\limits_{n\rightarrow\infty}", r"\underset{n→∞}{\lim}"),
        (r"v_\text{max}", r"v_{\max}", r"v_{\rm max}", r"v_{\mathrm{m a x}}"),
        (
            r"a=b\tag{3}",
            r"a=b\qquad(3)",
            r"a=b\tag*{(3)}",
            "a=b（3）",
            r"\begin{equation}a=b\label{x}~(3)\end{equation}",
        ),
        (r"1,\dots,n", r"1,\cdots,n", "1,...,n", "1,…,n"),
        (r"\|x\|", r"\lVert x\rVert", "||x||", r"\left\Vert x\right\Vert"),
        (r"90^\circ", "90°"),
        (r"\mathbb{R}", "ℝ"),
        (r"\mathbf{x}", r"{\bf x}", r"\boldsymbol x"),
        (r"\begin{pmatrix}1&2\\3&4\end{pmatrix}", r"\left(\begin{array}{ll}{1}&{2}\\[2pt]3&4\\\end{array}\right)"),
        (r"\begin{cases}1&x>0\\0&x<0\end{cases}", r"\left\{\begin{array}{l}1\quad x>0\\0\quad x<0\end{array}\right."),
        (r"\begin{aligned}a&=b\\&=c\end{aligned}", "a=b=c", r"\begin{array}{rl}a&=b\\&=c\end{array}"),
    ],
)
def test_strict_does_not_mind_how_a_formula_is_spelt(spellings):
    assert [formula_cdm(spellings[0], other) for other in spellings[1:]] == [1] * len(spellings[1:])


@pytest.mark.parametrize(
    ("gold", "pred"),
    [
        (r"\sqrt{x+1}", r"\sqrt{x}+1"),
        (r"\sqrt[3]{x}", r"\sqrt{3x}"),
        (r"\frac{a}{b}c", r"\frac{a}{bc}"),
        (r"\frac{a}{b}", r"\frac{b}{a}"),
        (r"\overline{AB}", r"\overline{A}B"),
        ("a^{b^c}", "a^{bc}"),
        (r"\Gamma", r"\gamma"),
        (r"\phi", r"\varphi"),
        (r"3\cdot5", "3.5"),
        ("5% + x", "5% - y"),
        (r"x\unknown", r"x\other"),
        (r"\text{किताब}", r"\text{कुतुब}"),
        (r"\begin{matrix}1&2\\3&4\end{matrix}", r"\begin{matrix}1&2&3&4\end{matrix}"),
    ],
)
def test_strict_sees_each_change_of_meaning(gold, pred):
    assert formula_cdm(gold, pred) < 0.95


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_what_cannot_be_laid_out_is_told_from_what_is_missing(protocol):
    assert compare_formulas("a", r"\frac{a}{b", protocol) == FormulaScore(0, True, False)
    assert compare_formulas(r"\frac{a}{b", "a", protocol) == FormulaScore(0, False, True)
    assert compare_formulas("a", "", protocol) == FormulaScore(0, True, True)


PIECES = r"""a 1 + = ( ) [ ] { } { } {a} {} ^ _ ' & $ % ~ \\ \ \[ \] 面 д é \frac \binom \sqrt \left( \left \right.
    \right \big \Bigl\{ \over \atop \sum \int \lim \limits \hat \widehat \overline \underbrace \overset \xrightarrow
    \text \mathrm \alpha \bf \not \tag \phantom \hspace{1cm} \scriptstyle \begin{array} \begin{array}{rl} \end{array}
    \begin{pmatrix} \end{pmatrix} \begin{aligned} \end{aligned} \begin{x} \begin \end \unknown""".split()
formulas = st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join) | st.text(max_size=8)


@settings(max_examples=400)
@given(formulas, formulas)
def test_any_input_scores_between_0_and_1(gold, pred):
    assert 0 <= formula_cdm(gold, pred, "more") <= 1
    assert 0 <= formula_cdm(gold, pred) == formula_cdm(pred, gold) <= 1
    assert formula_cdm(gold, gold) == 1


@pytest.mark.parametrize("protocol", ["strict", "more"])
@pytest.mark.parametrize(
    ("opener", "closer"),
    [("x^{", "}"), (r"{a\over", "}"), (r"\left(", r"\right)"), (r"\begin{matrix}", r"\end{matrix}")],
)
def test_nesting_works_up_to_the_limit_and_is_refused_past_it(protocol, opener, closer):
    deepest = f"y{opener * (limits.FORMULA_NESTING - 1)} a{closer * (limits.FORMULA_NESTING - 1)}"
    assert formula_cdm(deepest, deepest, protocol) == 1
    with pytest.raises(LimitError, match="nesting"):
        formula_cdm("a", opener * 700, protocol)


def test_a_runaway_formula_is_refused():
    with pytest.raises(LimitError, match="characters in a formula"):
        formula_cdm("a", "a" * (limits.FORMULA_CHARACTERS + 1))


def test_an_unknown_protocol_gets_a_suggestion():
    with pytest.raises(StructliftError, match="Did you mean 'strict'"):
        formula_cdm("a", "a", "strikt")
