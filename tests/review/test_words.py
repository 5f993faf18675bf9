from structlift.authoring.review.placing import Placer
from structlift.authoring.review.words import match_words
from support.reading import read_as

TEXT = """<!-- page 1 -->

The weir was built of stone and it was raised twice in the following century.

<!-- page 2 -->

# Costs

Costs (net) rose sharply in the sec0nd half of the year.

Never printed anywhere on this page.
"""
PRINTED = [
    "raised twice in the following century.",
    "Costs",
    "Costs (net) rose sharply in the second half of the year.",
    "17",
]


def test_printed_words_are_found_in_a_text_without_boxes(tmp_path):
    document = read_as(tmp_path, "a.md", TEXT)
    words = [
        (word, (50 * across, 100 * down, 50 * across + 40, 100 * down + 10))
        for down, line in enumerate(PRINTED)
        for across, word in enumerate(line.split())
    ]
    found = match_words(words, Placer(document).lines, 2)
    texts = [word["at"] and document.text[slice(*word["at"])] for word in found["words"]]
    assert texts[:-1] == " ".join(PRINTED[:3]).replace("second", "sec0nd").split()
    assert texts[-1] is None
    boxes = {box["line"]: box["box"] for box in found["boxes"]}
    assert boxes == {0: (0, 0, 290, 10), 1: (0, 100, 40, 110), 2: (0, 200, 540, 210)}
