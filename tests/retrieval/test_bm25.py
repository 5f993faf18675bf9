import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rank_bm25 import BM25Okapi

from structlift.retrieval.bm25 import K1, PAIR_WEIGHT, B, BM25Index, Items
from structlift.retrieval.languages import guess_language, search_term
from structlift.retrieval.order import best_first
from structlift.retrieval.terms import Terms, ask
from structlift.retrieval.tokens import count_tokens
from structlift.text.words import Words


class PositiveOkapi(BM25Okapi):
    def _calc_idf(self, holders):
        self.idf = {word: math.log(1 + (self.corpus_size - n + 0.5) / (n + 0.5)) for word, n in holders.items()}


phrases = st.lists(st.sampled_from(["ox", "elk", "yak", "emu", "gnu", "koi"]), min_size=1, max_size=12)


@given(st.lists(phrases, min_size=1, max_size=8), st.lists(phrases, min_size=1, max_size=4))
def test_scores_equal_rank_bm25s(passages, questions):
    lines = [" ".join(words) for words in passages]
    edges = np.cumsum([0, *(len(line) + 1 for line in lines)])
    terms = Terms([Words(f"{line}\n") for line in lines], "none")
    spans = np.column_stack((edges[:-1], edges[1:]))
    # The second grouping has each passage with the first, as rows have their header.
    headed = Items.of(spans).adding(spans[[0] * len(lines)], np.arange(len(lines)))
    # An unknown word between the others leaves no pair to match.
    asked = ask(tuple(" zebu ".join(words) for words in questions), "none")
    found = BM25Index([terms], {"alone": Items.of(spans), "headed": headed}).scores(asked)
    for name, header in (("alone", []), ("headed", passages[0])):
        oracle = PositiveOkapi([words + header for words in passages], k1=K1, b=B)
        expected = [oracle.get_scores(set(words)) for words in questions]
        np.testing.assert_allclose(found[name].scores, expected, rtol=1e-5)


def test_neighbouring_terms_count_once_more_as_a_pair():
    terms, spans = Terms([Words("elk yak. yak elk.")], "none"), np.array([[0, 8], [9, 17]])
    [[apart, paired]] = BM25Index([terms], {"": Items.of(spans)}).scores(ask(("yak elk",), "none"))[""].scores
    assert paired - apart == pytest.approx(PAIR_WEIGHT * math.log(2))


def test_a_year_is_found_in_a_fused_word():
    assert "2018" in ask(("FY2018 sales",), "english").terms


@given(st.integers(1, 400), st.integers(1, 30), st.integers(1, 50))
def test_the_order_is_that_of_a_stable_sort(width, wanted, distinct):
    scores = np.random.default_rng(width).integers(distinct, size=(3, width)).astype(np.float32) / 7
    for row, ranked in zip(scores, best_first(scores, wanted), strict=True):
        assert list(ranked) == sorted(range(width), key=lambda column: -row[column])


@given(st.text(st.characters() | st.sampled_from("显存ม้a1, \x1c\ud800")))
def test_each_word_is_spelled_as_it_stands_at_its_offset(text):
    for word, offset in zip(*Words(text).spelled(), strict=True):
        assert text.startswith(word, offset)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("किताब कुतुब", ["किताब", "कुतुब"]),
        ("cost 1,056.5, or 4.2.", ["cost", "1,056.5", "or", "4.2"]),
        ("GPU显存大", ["GPU", "显", "存", "大", "显存", "存大"]),
        ("ไม้ดี", ["ไ", "ม้", "ดี", "ไม้", "ม้ดี"]),
        ("", []),
    ],
)
def test_words(text, words):
    assert Words(text).spelled()[0] == words


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("english", "Running", "runs"),
        ("english", "café", "cafe\u0301"),
        ("english", "ﬁnance", "finance"),
        ("english", "1,056", "1056"),
        ("english", "книгами", "книги"),
        ("german", "Häusern", "Haus"),
    ],
)
def test_forms_of_a_word_share_a_term(language, one, other):
    assert search_term(one, language) == search_term(other, language) != ""


def test_vowel_marks_tell_words_apart():
    assert search_term("किताब", "english") != search_term("कुतुब", "english")


def test_language_is_told_from_function_words():
    assert guess_language(Counter("Der Umsatz ist mit den Preisen gestiegen und die Kosten nicht".split())) == "german"
    assert guess_language(Counter("Le chiffre est dans les comptes et la note".split())) == "french"
    assert guess_language(Counter("销售")) == "english"


@given(st.text())
def test_only_white_space_is_free(text):
    tokens = count_tokens(text, None)
    assert tokens <= len(text)
    assert tokens > 0 or not any(map(str.isalnum, text))


def test_a_run_with_no_separator_is_not_one_token():
    assert count_tokens("a" * 9000, None) == 1000
