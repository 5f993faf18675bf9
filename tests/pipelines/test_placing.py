"""A pipeline's text is credited with what it holds of the document, and with nothing else."""

import random
import textwrap

from hypothesis import given
from hypothesis import strategies as st
from langchain_text_splitters import RecursiveCharacterTextSplitter

from structlift.pipelines.placing import Placer
from structlift.text.folding import fold
from support.studies import filler

PARAGRAPHS = [filler(number, 40) for number in range(40)]
TEXT = "\n\n".join(["Annual results", *PARAGRAPHS])


def covered(placement, shown, text=TEXT):
    return {at for start, end in placement.spans(shown, text) for at in range(start, end)}


def place_of(part, text=TEXT):
    return set(range(text.index(part), text.index(part) + len(part)))


@given(st.lists(st.integers(0, 5), min_size=1, max_size=12), st.integers(60, 500), st.sampled_from([0, 0.2, 0.5]))
def test_overlapping_chunks_of_a_repetitive_text_lie_where_they_were_cut(order, size, overlap):
    text = "\n\n".join(PARAGRAPHS[number] for number in order)
    chunks = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=int(size * overlap)).split_text(text)
    spans = [placement.runs[0].span for placement in Placer(text).in_order(chunks)]
    assert [text[start:end] for start, end in spans] == chunks
    held = {at for start, end in spans for at in range(start, end)}
    assert all(at in held for at, character in enumerate(text) if not character.isspace())


def test_an_added_heading_path_is_found_apart_from_the_passage():
    shown = f"Acme > Annual results\n{PARAGRAPHS[35]}"
    assert covered(Placer(TEXT).place(shown), shown) == place_of("Annual results") | place_of(PARAGRAPHS[35])


def test_a_repeated_passage_under_added_headings_follows_the_chunk_before():
    text = "\n\n".join([PARAGRAPHS[0], PARAGRAPHS[1], PARAGRAPHS[2], PARAGRAPHS[1]])
    chunks = [f"Section {number}\n{paragraph}" for number, paragraph in enumerate(text.split("\n\n"))]
    starts = [placement.runs[0].span.start for placement in Placer(text).in_order(chunks)]
    assert starts[1::2] == [text.index(PARAGRAPHS[1]), text.rindex(PARAGRAPHS[1])]


def test_passages_from_far_apart_are_both_found():
    shown = f"{PARAGRAPHS[2]} {PARAGRAPHS[38][:200]}"
    true = place_of(PARAGRAPHS[2]) | place_of(PARAGRAPHS[38][:200].strip())
    assert len(covered(Placer(TEXT).place(shown), shown) ^ true) <= 3  # Two words may end alike.


@given(st.integers(0, 37), st.integers(0, 1000), st.integers(1, 900))
def test_a_misread_text_is_credited_with_no_more_than_is_shown_of_it(first, seed, cut):
    chance, true = random.Random(seed), "\n\n".join(PARAGRAPHS[first : first + 3])
    misread = "".join("q" if chance.random() < 0.02 else character for character in true)
    theirs = "-\n".join(textwrap.wrap(misread, 70)).upper()
    placement = Placer(TEXT).place(theirs)
    whole, head = covered(placement, theirs), covered(placement, theirs[:cut])
    assert whole <= place_of(true)
    assert len(whole) > 0.9 * len(true)
    assert head <= whole
    assert sum(TEXT[at].isalnum() for at in head) <= len(fold(theirs[:cut])) - theirs[:cut].count("Q")


def test_words_left_out_of_the_middle_are_not_credited():
    words = PARAGRAPHS[7].split()
    shown = " ".join(words[:20] + words[22:])
    credited = covered(Placer(TEXT).place(shown), shown)
    assert len(credited & place_of(" ".join(words[20:22]))) <= 2
    assert credited >= place_of(" ".join(words[:20]))


def test_another_text_and_the_same_sentence_with_other_figures_are_not_placed():
    text = f"{TEXT}\n\nNet sales rose to $31,657 million in 2017 from $30,109 million, on higher volumes."
    assert not Placer(text).place(filler("elsewhere")).runs
    assert (
        not Placer(text)
        .place("Net sales rose to $12,480 million in 2021 from $11,932 million, on higher volumes.")
        .runs
    )
