import pytest

from structlift.model import DocumentBuilder, Kind, Overlay, Span
from structlift.study.needs import needs_of
from support.studies import filler

BLOCKS = [
    (Kind.HEADING, "Arctic survey", 1),
    (Kind.HEADING, "Walruses", 2),
    (Kind.PARAGRAPH, "They were counted from the air. The herd grew by a tenth.", None),
    (Kind.TABLE, "Place | Count\nBay | 12", None),
    (Kind.HEADING, "Weather", 2),
    (Kind.PARAGRAPH, f"Gales came first. {filler(1, 150)}", None),
    (Kind.PARAGRAPH, "Fog came last.", None),
]


@pytest.mark.parametrize(
    ("question", "quotations", "need"),
    [
        ("How many walruses were in the bay?", ["Bay | 12"], "table"),
        ("How did the walrus herd change?", ["The herd grew by a tenth."], "heading"),
        ("How did the herd change in the Arctic survey?", ["The herd grew by a tenth."], "none"),
        ("What came, and when?", ["Gales came first.", "Fog came last."], "section"),
        ("What grew and what came?", ["The herd grew by a tenth.", "Fog came last."], "none"),
        ("What came last?", [], None),
    ],
)
def test_a_need_follows_from_the_evidence(question, quotations, need):
    builder = DocumentBuilder()
    for kind, text, level in BLOCKS:
        builder.add(kind, text, level=level)
    document = builder.build("d", "test", has_links=True)
    spans = [Span(start := document.text.index(quoted), start + len(quoted)) for quoted in quotations]
    assert needs_of(document.text, document.overlay, [question], [spans]) == [need]
    assert needs_of(document.text, Overlay(), [question], [spans]) == [need and "none"]
