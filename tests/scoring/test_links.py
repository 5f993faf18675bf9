from dataclasses import replace

import pytest

from structlift.model import Heading, Link, Structure
from structlift.scoring.links import score_links
from structlift.scoring.structure import structure_scores

REVENUE = Link("table", 4, "Region Revenue North 12", ("Table 2. Revenue",), source=("Source: accounts",))
STAFF = Link("table", 4, "Office Headcount Oslo 7", ("Headcount by office",))


def verdicts(gold, pred):
    return [(link.role, link.verdict) for link in score_links(gold, pred)]


def test_a_structure_against_itself_and_against_nothing():
    gold = Structure((Heading(1, "Results"),), (REVENUE, STAFF))
    assert structure_scores(gold, gold) == {"outline": 1, "caption": 1, "note": None, "source": 1}
    assert structure_scores(gold, Structure()) == {"outline": 0, "caption": 0, "note": None, "source": 0}
    assert set(structure_scores(Structure(), gold).values()) == {None}


def test_wrong_missing_and_invented_links_are_told_apart():
    pred = [STAFF, replace(REVENUE, caption=STAFF.caption, source=(), note=("Unaudited",))]
    found = verdicts([REVENUE, STAFF], pred)
    assert found == [("caption", "wrong"), ("note", "invented"), ("source", "missing"), ("caption", "right")]


@pytest.mark.parametrize(
    ("change", "paired"),
    [
        ({"starts": "Region | Revenue North | 12 South | 9"}, True),
        ({"page": None}, True),
        ({"page": 5}, False),
        ({"object": "figure"}, False),
        ({"starts": "Something else entirely"}, False),
        ({"starts": "Something else entirely", "bbox": (0, 0, 100, 60)}, True),
        ({"bbox": (0, 0, 100, 40)}, False),
    ],
)
def test_objects_pair_by_page_and_box_or_else_content(change, paired):
    table = replace(REVENUE, source=())
    found = verdicts([replace(table, bbox=(0, 0, 100, 100))], [replace(table, **change)])
    assert found == ([("caption", "right")] if paired else [("caption", "missing"), ("caption", "invented")])


def test_figures_without_words_or_boxes_pair_by_order():
    first, second = Link("figure", 1, caption=("A map of the site",)), Link("figure", 1, caption=("Rainfall",))
    assert verdicts([first, second], [second, first]) == [("caption", "wrong")] * 2
    assert verdicts([first, second], [second]) == [("caption", "missing"), ("caption", "right")]
