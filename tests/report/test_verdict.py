import re

import pytest

from structlift.report.verdict import verdict
from support.planted_runs import at_rates, planted_summary


@pytest.fixture
def said(tmp_path):
    return lambda outcome=None, **options: verdict(planted_summary(tmp_path, outcome, **options))


def starting(statements, opening):
    (found,) = [statement for statement in statements if statement.startswith(opening)]
    return found


def noisy(row, document, question):
    """Each structure wins on some documents and loses on others."""
    swing = {"toc:gold": (3, -2), "parser:good": (-2, 3, 0), "parser:poor": (0, 2, -2)}.get(row.condition, (0,))
    row.correct = question < 5 + swing[document % len(swing)]


def test_a_significant_lift_and_its_share(said):
    statements = said(at_rates({"toc:gold": 0.8, "toc:good": 0.6, "toc:poor": 0.1}))
    assert statements[0].startswith("The reference structure (gold) lifts accuracy: toc:gold is 45.0 points above")
    good = starting(statements, "The structure of good lifts accuracy: toc:good is 25.0 points above fixed")
    assert "56% of the reference's lift" in good and "20.0 points below toc:gold" in good
    assert "toc:poor is 25.0 points below fixed" in starting(statements, "A significant loss")
    assert "too close" not in " ".join(statements)


def test_the_parser_to_pick_comes_first_and_is_judged_as_deployed(said):
    rates = {"toc:poor": 0.9, "toc:good": 0.5, "parser:poor": 0.1, "parser:good": 0.7}
    first = said(at_rates(rates), parsed=("good", "poor"))[0]
    assert first.startswith("Pick good.") and "60.0 points above the next, poor" in first


def test_chance_differences_are_too_close_to_call_with_the_documents_needed(tmp_path):
    summary = planted_summary(tmp_path, noisy, parsed=("good", "poor"))
    statements = verdict(summary)
    needed = summary.conditions["toc:gold"].lift["accuracy"].more_documents
    assert statements[0].startswith("good leads, but whether it beats poor is too close to call")
    assert "too close to call" in statements[1] and f"About {needed:,} more documents" in statements[1]
    assert not re.search(r"Pick |of the reference's lift|significant loss", " ".join(statements))


def test_a_reference_that_does_harm(said):
    statements = said(at_rates({"toc:gold": 0.1, "toc:poor": 0.0}))
    assert statements[0].startswith("The reference structure (gold) lowers accuracy")


def test_one_document_says_nothing_of_others(said):
    text = " ".join(said(at_rates({"toc:gold": 0.9, "toc:good": 0.8}), documents=1))
    assert "cannot be told from one document" in text and "no intervals" in text
    assert "On exactly these documents it is significant" in text and not re.search(r"Pick |good lifts", text)


def test_controls_are_neither_losses_nor_parsers_nor_blamed(said):
    def outcome(row, document, question):
        at_rates({"closed-book": 0, "shuffled:gold": 0, "gold-evidence": 0.9})(row, document, question)
        if not row.correct:
            row.blame = "structure" if row.condition in ("fixed", "toc:gold") else "retrieval"

    statements = said(outcome, conditions=["toc:gold", "closed-book", "gold-evidence", "shuffled:gold"])
    assert not re.search(r"closed-book|shuffled|gold-evidence", " ".join(statements))
    assert 'but found with another structure or none" (144 of 144)' in starting(statements, "The main cause")


def test_the_repair_and_the_damage_that_matter(said):
    rates = {"repair poor: levels": 0.8, "repair good: headings": 0.5, "damage garble 0.5": 0.1}
    ablation = {"repair": ["good", "poor"], "damage": {"kinds": ["flatten", "garble"], "rates": [0.5]}}
    statements = said(at_rates(rates), ablation=ablation)
    assert "the levels of poor, at +45.0 points" in starting(statements, "Most worth repairing")
    assert "garble at a rate of 50%: -25.0 points" in starting(statements, "The damage")


def test_an_incomplete_run_says_so_first_for_each_condition(said):
    def overflowing(row, document, question):
        if row.condition == "toc:good" and question:
            row.status = "overflow"
        else:
            row.correct = True

    first = said(overflowing)[0]
    assert first.startswith("This run is incomplete") and "toc:poor" not in first
    assert "toc:good, 108 of 120 (108 overflow), so its accuracy lies between 10.0% and 100.0%" in first


def test_the_largest_damage_is_named_even_if_not_significant_and_ties_as_ties(said):
    def outcome(row, document, question):
        row.correct = not (row.condition.endswith("0.5") and (document, question) == (0, 0))

    ablation = {"damage": {"kinds": ["flatten", "garble"], "rates": [0.5]}}
    told = starting(said(outcome, ablation=ablation), "The damage")
    assert "flatten at a rate of 50% and garble at a rate of 50%, equally" in told and "not significant" in told


@pytest.mark.parametrize(
    ("labellers", "wording"),
    [
        (["people"], "The reference is human-verified for all 12 documents."),
        (["model"], "The reference was labelled by a model; people have verified 0 of 12 documents."),
        (["author"], "labelled by the documents' authors; people have verified 0 of 12"),
        (["people", "model", "model"], "by people (4) and a model (8); people have verified 4 of 12"),
        (["people", None], "people have verified 6 of 12 documents. There is no reference for 6 documents; it is"),
    ],
)
def test_only_what_people_labelled_is_called_human_verified(said, labellers, wording):
    statements = said(labellers=lambda document: labellers[document % len(labellers)])
    assert wording in statements[-1] and statements[-1].endswith("The questions were labelled by a model.")
    assert ("human-verified" in " ".join(statements)) == (labellers == ["people"])


def test_a_study_with_no_structures(said):
    statements = said(structures={}, reference=None)
    assert statements[0].startswith("fixed reaches 40.0% accuracy")
    assert "names no reference" in statements[-1]
