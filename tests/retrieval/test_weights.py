"""Each weight decides a case that goes the other way without it."""

from dataclasses import fields, replace

import pytest

from structlift.model import DocumentBuilder, Kind
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Searchable
from structlift.retrieval.passages import StructureChunker
from structlift.retrieval.ranking import StructureRetriever
from structlift.retrieval.weights import Weights

FAR = ["plain"] * 3
# What turns the weight off, and a document's blocks. With it, `wanted` must outscore the earlier `rival`.
CASES = {
    "before": (0, ["rival", *FAR, "walrus", "wanted"]),
    "after": (0, ["rival", *FAR, "wanted", "walrus"]),
    "two_away": (0, ["rival", *FAR, "walrus", "plain", "wanted"]),
    "title": (0, ["# Walrus", "## Diet", *FAR, "rival", *FAR, "# Fauna", "## Walrus", *FAR, "wanted", *FAR]),
    "lead": (0, ["# Fauna", "## Birds", "rival", *FAR, "## Seals", "wanted", *FAR, "walrus"]),
    "family": (0, ["# Birds", "## Diet", "rival", "# Seals", "## Diet", "wanted", *FAR, "## Range", "walrus"]),
    "contents": (1, ["walrus rival", *FAR, "walrus wanted"]),
    "elsewhere": (1, ["# References", "walrus rival", *FAR, "# Seals", "walrus wanted", *FAR, "# End"]),
    "restating": (1, ["# Introduction", "walrus rival", *FAR, "# Seals", "walrus wanted", *FAR, "# End"]),
}


def margin(blocks, weights, has_contents):
    builder = DocumentBuilder()
    for block in blocks:
        level = block.count("#")
        text = block.lstrip("# ") if level else f"{block} {'x' * (19 - len(block))}"
        builder.add(Kind.HEADING if level else Kind.PARAGRAPH, text, level=level)
    document = builder.build("d", "test")
    passages = StructureChunker().chunk(document.text, document.overlay, 24)
    searchable = Searchable.of(document.text, passages.spans[:has_contents])
    score = StructureRetriever(weights=weights).index(searchable, passages, Headings(passages.sections, None))
    [scores] = score(["walrus"])
    wanted, rival = (
        next(score for score, span in zip(scores, passages.spans, strict=True) if word in document.text_of(span))
        for word in ("wanted", "rival")
    )
    return wanted - rival


@pytest.mark.parametrize("name", [field.name for field in fields(Weights)])
def test_the_weight_decides(name):
    off, blocks = CASES[name]
    # A title's word also counts for its parent section, which would decide that case by itself.
    weights = Weights(family=0) if name == "title" else Weights()
    has_contents = name == "contents"
    assert margin(blocks, weights, has_contents) > 1e-4 > margin(blocks, replace(weights, **{name: off}), has_contents)
