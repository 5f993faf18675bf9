import random
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from structlift.scoring import pairing
from structlift.scoring.published.fusing import lies_within
from structlift.scoring.text import compare_texts

blocks = st.lists(st.text("ab c-中\u093f", max_size=60), max_size=8)


def paragraphs(count, seed=0):
    chance = random.Random(seed)
    words = ["".join(chance.choices("abcdefghijklmnop", k=chance.randint(2, 9))) for _ in range(400)]
    return [" ".join(chance.choices(words, k=chance.randint(5, 60))) for _ in range(count)]


def misread(text, chance):
    return "".join("#" if chance.random() < 0.03 else letter for letter in text)


@pytest.mark.parametrize(
    ("gold", "pred", "score"),
    [
        ("किताब", "कुतुब", 3 / 5),
        ("-1.5", "15", 1 / 2),
        ("a<b", "a>b", 2 / 3),
        ("10²", "102", 3 / 4),
        ("the rapist", "therapist", 9 / 10),
        ("café ﬁne “Ａ”", 'cafe\u0301 fine "A"', 1),
        ("中文\n文本 abc", "中文文本abc", 1),
    ],
)
def test_marks_and_signs_count_and_typography_does_not(gold, pred, score):
    assert compare_texts([gold], [pred]).similarity == pytest.approx(score)


def test_missing_and_invented_text_cost_alike():
    short, long = ["alpha one", "bravo two"], ["alpha one", "bravo two", "zzzzzzzz"]
    assert compare_texts(short, long).similarity == compare_texts(long, short).similarity == pytest.approx(19 / 28)


@pytest.mark.parametrize("order", list(permutations(["alpha one", "bravo two", "a longer third paragraph"]))[1:])
def test_a_moved_paragraph_costs_reading_order_alone(order):
    found = compare_texts(["alpha one", "bravo two", "a longer third paragraph"], order)
    assert found.similarity == 1
    assert found.blocks_in_order in (1, 2)


def test_a_move_is_found_inside_a_merged_block():
    gold = paragraphs(4)
    found = compare_texts(gold, [" ".join([gold[0], gold[2], gold[3], gold[1]])])
    assert (found.edits, found.blocks_in_order) == (0, 3)


def test_other_paragraph_breaks_and_noise_cost_only_the_noise():
    gold, chance = paragraphs(600), random.Random(1)
    words = misread(" ".join(gold), chance).split()
    pred = [" ".join(words[start : start + 23]) for start in range(0, len(words), 23)]
    found = compare_texts(gold, pred)
    assert found.edits == pytest.approx("".join(pred).count("#"), rel=0.03)
    assert found.blocks_in_order > 0.99 * 600


def test_repeated_pages_do_not_look_moved():
    gold, chance = paragraphs(15) * 60, random.Random(2)
    pred = [misread(text, chance) for text in gold]
    found = compare_texts(gold, pred)
    assert (found.edits, found.blocks_in_order) == ("".join(pred).count("#"), len(gold))


def test_one_paragraph_with_no_separator():
    text = "".join(paragraphs(1000)).replace(" ", "")
    assert compare_texts([text], [text[:50_000] + text[50_010:]]).edits == 10


@given(blocks, blocks)
def test_any_texts_score_within_bounds(gold, pred):
    found = compare_texts(gold, pred)
    assert 0 <= found.similarity <= 1
    assert 0 <= found.blocks_in_order <= found.blocks
    assert compare_texts(gold, gold).edits == 0


@given(st.text("abc", min_size=1, max_size=12), st.text("abc", max_size=40), st.sampled_from([0.4, 0.6]))
def test_the_window_search_equals_trying_every_window(short, long, limit):
    windows = (long[start : start + len(short)] for start in range(len(long) - len(short) + 1))
    least = min((Levenshtein.distance(short, window) / len(short) for window in windows), default=2)
    assert lies_within(short, long, limit) == (least < limit)
    assert lies_within(short, long, limit, or_equal=True) == (least <= limit)


def test_long_lists_pair_as_if_every_pair_were_compared():
    gold, chance = paragraphs(700), random.Random(3)
    pred = [misread(text, chance) for text in chance.sample(gold, 650)]
    assert not pairing.is_small(gold, pred)
    assert pairing.pair_all(gold, pred) == pairing.assign(pairing.ned_matrix(gold, pred))


@given(blocks, blocks)
def test_the_long_route_takes_any_texts(gold, pred):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairing, "EVERY_PAIR_TEXTS", 0)
        pairs = pairing.pair_all(gold, pred)
        assert len(pairing.candidates(gold, pred)) == len(gold)
    assert len({row for row, _ in pairs}) == len({column for _, column in pairs}) == min(len(gold), len(pred))
