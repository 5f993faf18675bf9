"""Signed structure files as each format stored them. They are never regenerated."""

from pathlib import Path

import structlift
from structlift.model.structure import PARTS

STORED = Path(__file__).with_name("structures")


def test_format_1_opens_whole_but_its_continuations_are_not_verified():
    structure = structlift.read(STORED / "signed-format-1.yaml")
    assert [len(getattr(structure, part)) for part in PARTS] == [1, 1, 1]
    assert structure.labelled_by == "people"
    assert [part for part in PARTS if structure.is_verified(part)] == ["outline", "links"]
    assert structure.vouched().continuations == ()


def test_format_2_signs_parts_apart_and_keeps_a_headings_place():
    structure = structlift.read(STORED / "signed-format-2.yaml")
    assert structure.labelled_by == "model"
    assert [part for part in PARTS if structure.is_verified(part)] == ["outline", "continuations"]
    (heading,) = structure.outline
    assert heading.seen_in("Flow\n\nThe river rose in the") == (0, 4)
    assert heading.seen_in("Preface\n\nFlow\n\nThe river rose in the") is None
    assert heading.as_printed().title == "Flow"
