"""Each weight decides a case that goes the other way without it."""

from dataclasses import fields, replace

import pytest

from structlift.model import DocumentBuilder, Kind, Section, Span
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Searchable
from structlift.retrieval.passages import StructureChunker
from structlift.retrieval.ranking import StructureRetriever
from structlift.retrieval.sentences import SentenceScorer
from structlift.retrieval.weights import Weights

QUANTITY, COMPARISON, OTHER = "how many walrus", "which walrus is best", "walrus"
FAR = ["plain"] * 3
# A question, and a document's blocks. With the weight alone, `wanted` must outscore `rival`; with none, it must not.
CASES = {
    "passage": (OTHER, ["rival", "walrus wanted"]),
    "neighbours": (OTHER, ["rival", *FAR, "walrus", "wanted"]),
    "numbers": (QUANTITY, ["rival", "wanted 12 14"]),
    "late": (OTHER, ["wanted", "rival"]),
    "contents": (OTHER, ["rival", "wanted"]),
    "document": (OTHER, ["@ Seals", "rival", "@ Walrus", "# Diet", "wanted"]),
    "sentence": (OTHER, ["rival stands first in this passage. Walrus wanted"]),
    "echo": (QUANTITY, ["rival", "many walrus wanted"]),
    "paragraph": (OTHER, ["rival", "wanted stands first in this passage. Walrus"]),
    "sentence_numbers": (QUANTITY, ["rival stands first in this passage. It wanted 12"]),
    "comparing": (COMPARISON, ["rival", "wanted higher"]),
    "length": (OTHER, ["rival with more words. In all", "wanted"]),
    "paragraph_length": (OTHER, ["rival xxxxxxxxxxxxxxxxxxxxxxxx. More", "wanted"]),
    "title": (OTHER, ["# Birds", "rival", "# Walrus", "wanted"]),
    "section": (OTHER, ["# Birds", "rival", "# Seals", "wanted", *FAR, "walrus"]),
    "numeric_section": (OTHER, ["# Birds", "rival", "walrus", "# Seals", "wanted", "walrus 12"]),
    "family": (OTHER, ["# Birds", "## Diet", "rival", "# Seals", "## Diet", "wanted", "## Range", "walrus"]),
    "section_numbers": (QUANTITY, ["# Birds", "rival", "# Seals", "wanted", "12 14"]),
    "lead": (OTHER, ["# Birds", *FAR, "rival", "# Seals", "wanted"]),
    "elsewhere": (OTHER, ["# References", "rival", "# Seals", "wanted"]),
    "abstract": (COMPARISON, ["# Seals", "rival", "# Abstract", "wanted"]),
    "restating": (OTHER, ["# Introduction", "rival", "# Seals", "wanted"]),
    "findings": (COMPARISON, ["# Methods", "rival", "# Results", "## Diet", "wanted"]),
    "table": (QUANTITY, ["rival", "Herds", "a | b\nwanted | c"]),
    "small_print": (QUANTITY, ["rival", "a | b\nc | d", "wanted"]),
    "caption": (QUANTITY, ["Birds", "a | b\nrival | c", "Walrus", "a | b\nwanted | c"]),
    "whole_table": (
        QUANTITY,
        ["Birds", "a | b\nrival | c", "Seals", "a | b\nwalrus | xxxxxxxxxxxxxxxxxxxx\nwanted | c"],
    ),
}
NAMES = [field.name for field in fields(Weights)]


def margin(question, blocks, weights):
    builder, numbers = DocumentBuilder(), []
    for block in blocks:
        if block[0] in "#@":
            numbers.append(builder.add(Kind.HEADING, block.replace("#", "").strip(), level=max(block.count("#"), 1)))
        else:
            numbers.append(builder.add(Kind.TABLE if "|" in block else Kind.PARAGRAPH, f"{block} {'x' * 32}"))
            if "|" in block:
                builder.link(numbers[-1], "caption", numbers[-2])
    document = builder.build("d", "test", has_links=True)
    sections = [
        Section(0, one.title, Span(one.span.start, one.span.start)) if one.title[0] == "@" else one
        for one in document.overlay.sections or ()
    ]
    passages = StructureChunker().chunk(document.text, replace(document.overlay, sections=tuple(sections)), 64)
    searchable = Searchable.of(document.text, passages.spans[:1])
    whole = StructureRetriever(weights=weights).index(searchable, passages, Headings(passages.sections, None))
    sentences = SentenceScorer(whole, searchable.breaks)
    scored = list(zip(sentences([question])[0], map(document.text_of, sentences.passages.spans), strict=True))
    wanted, rival = (next(score for score, text in scored if word in text) for word in ("wanted", "rival"))
    return wanted - rival


@pytest.mark.parametrize("name", NAMES)
def test_the_weight_decides(name):
    none = Weights(**dict.fromkeys(NAMES, 0))
    assert margin(*CASES[name], replace(none, **{name: getattr(Weights(), name)})) > 1e-3 > margin(*CASES[name], none)
