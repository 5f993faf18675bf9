import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.model import DocumentBuilder, Kind, Overlay
from structlift.readers.markdown import add_markdown
from structlift.recovery.outline import contents_spans
from structlift.retrieval.packing import render
from structlift.retrieval.passages import StructureChunker
from structlift.retrieval.search import Search, Searcher
from structlift.retrieval.tokens import count_tokens
from support.studies import filler

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def markdown(text):
    builder = DocumentBuilder()
    add_markdown(builder, text)
    return builder.build("d", "markdown")


def context(document, question, overlay=None, budget=64, size=32, **options):
    searcher = Searcher(document.text, contents_spans(document), **options)
    [found] = searcher.contexts([question], document.overlay if overlay is None else overlay, Search(budget, size))
    return render(document.text, found.pieces)


@pytest.mark.parametrize("count", [1, 2, 4])
def test_the_matching_passage_wins_in_a_tiny_index(count):
    for place in range(count):
        paragraphs = [filler(number, 14) for number in range(count)]
        paragraphs[place] = f"The walrus {filler(9, 12)}"
        assert context(markdown("\n\n".join(paragraphs)), "walrus?", budget=16, size=20).startswith("The walrus")


def test_ties_go_to_the_earlier_passage():
    paragraphs = [filler(number, 14) for number in range(40)]
    assert context(markdown("\n\n".join(paragraphs)), "walrus?", budget=15, size=20) == paragraphs[0]


@pytest.mark.parametrize(
    ("fact", "other", "question"),
    [
        ("公司去年的研发投入为三亿元。", "今天天气晴朗适合出门散步和运动。", "研发投入是多少？"),
        ("東京タワーの高さは333メートルです。", "私は毎朝パンとコーヒーを楽しみます。", "タワーの高さは？"),
        ("เมืองหลวงของประเทศไทยคือกรุงเทพ", "ฉันชอบกินข้าวผัดกับไข่ดาวทุกเช้า", "เมืองหลวงคืออะไร"),
        ("서울의 인구는 약 구백만 명이다.", "나는 아침마다 커피를 마신다.", "서울 인구가 얼마인가?"),
        ("新款GPU的显存为80GB。", "今天天气晴朗适合出门散步和运动。", "How much 显存 has the gpu?"),
    ],
)
def test_any_script_is_searched_by_default(fact, other, question):
    assert fact in context(markdown("\n\n".join([other] * 15 + [fact] + [other] * 15)), question, budget=40)


def test_a_passage_is_found_by_and_shown_under_its_ancestors():
    body = "Revenue rose by {} percent. "
    document = markdown(
        "\n\n".join(
            f"# {name}\n\n{filler(name)}\n\n## Results\n\n{body.format(n)}"
            for n, name in enumerate(["Asia", "Europe", "Africa"])
        )
    )
    shown = context(document, "How much did revenue rise in the results for Europe?", budget=16)
    assert shown.startswith("> Europe\n")
    assert " > Results\nRevenue rose by 1 percent." in shown
    assert ">" not in context(document, "Europe", Overlay())


def test_levels_one_three_two_give_the_right_ancestors():
    document = markdown(f"# Top\n\n### Deep\n\n{filler(1)}\n\n## Middle\n\nwalrus {filler(2)}")
    assert context(document, "walrus", budget=20).startswith("> Top\n > Middle\nwalrus")


def test_the_contents_page_does_not_outrank_the_section():
    titles = ["Charging the watch", "Pairing a phone", "Sleep", "Workouts", "Alarms", "Updates"]
    listing = "\n".join(f"{title} ..... {page}" for page, title in enumerate(titles, 2))
    body = "\n\n".join(f"{title}\n{filler(title, 40)}" for title in titles)
    assert "....." not in context(markdown(f"{listing}\n\n{body}"), "charging the watch", Overlay(), 30, 60)


def linked(rows, notes):
    builder = DocumentBuilder()
    caption = builder.add(Kind.CAPTION, "Table 1. Herd sizes")
    for seed in range(8):
        builder.add(Kind.PARAGRAPH, filler(seed))
    table = builder.add(Kind.TABLE, "\n".join(["Animal | Count", *rows]))
    for seed in range(8, 16):
        builder.add(Kind.PARAGRAPH, filler(seed))
    builder.link(table, "caption", caption)
    for note in notes:
        builder.link(table, "source" if note.startswith("Source") else "note", builder.add(Kind.NOTE, note))
    return builder.build("d", "test")


@pytest.mark.parametrize("question", ["herd sizes", "yak", "calves", "ministry"])
def test_a_hit_on_any_part_brings_the_whole_unit(question):
    document = linked(["yak | 12", "elk | 7"], ["Calves are left out.", "Source: the ministry."])
    unit = "Table 1. Herd sizes\n\nAnimal | Count\nyak | 12\nelk | 7\n\nCalves are left out.\n\nSource: the ministry."
    assert unit in context(document, question)
    assert unit not in context(document, question, Overlay())


def test_rows_of_a_long_table_come_with_header_caption_and_their_own_notes():
    rows = [f"beast{n} | {n}" for n in range(200)]
    rows[20], rows[150] = "elk (a) | 20", "yak (b) | 150"
    document = linked(rows, ["(a) Estimated.", "(b) Counted twice."])
    shown = context(document, "yak", budget=56)
    assert shown.startswith("Table 1. Herd sizes\n\nAnimal | Count\n\n")
    assert "yak (b) | 150" in shown and "(b) Counted twice." in shown and "Estimated" not in shown
    assert "elk (a) | 20" in context(document, "estimated", budget=56)


def test_a_continued_table_takes_the_first_parts_header_and_a_paragraph_its_other_half():
    builder = DocumentBuilder()
    first = builder.add(Kind.TABLE, "Animal | Count\nelk | 7")
    opening = builder.add(Kind.PARAGRAPH, "The walrus weighs about")
    for seed in range(8):
        builder.add(Kind.PARAGRAPH, filler(seed))
    builder.join(opening, builder.add(Kind.PARAGRAPH, "two tonnes."))
    builder.join(first, builder.add(Kind.TABLE, "gnu | 3\nyak | 12"))
    document = builder.build("d", "test", has_links=True)
    assert context(document, "yak", budget=9) == "Animal | Count\n\ngnu | 3\nyak | 12"
    assert "two tonnes." in context(document, "walrus", budget=70, size=60)


def test_an_outline_5000_deep_and_a_paragraph_with_no_separator():
    builder = DocumentBuilder()
    for level in range(1, 5001):
        builder.add(Kind.HEADING, f"Level {level}", level=level)
    builder.add(Kind.PARAGRAPH, "walrus")
    builder.add(Kind.PARAGRAPH, "x" * 50_000)
    assert "> Level 5000\nwalrus" in context(builder.build("d", "test"), "walrus")


def test_an_empty_text_gives_an_empty_context():
    assert context(markdown(""), "anything") == ""


@st.composite
def documents(draw):
    builder = DocumentBuilder()
    words = st.lists(st.sampled_from(["ox", "elk", "1,056", "|", "\n", "研发", "(a)", "extraordinarily"]), max_size=40)
    kinds = st.sampled_from([Kind.PARAGRAPH, Kind.HEADING, Kind.TABLE, Kind.FIGURE, Kind.CAPTION])
    blocks = [
        (k, builder.add(k, " ".join(draw(words)), level=draw(st.integers(1, 4))))
        for k in draw(st.lists(kinds, max_size=14))
    ]
    indices = st.sampled_from([index for _, index in blocks] or [None])
    for _ in range(draw(st.integers(0, 5))):
        builder.link(draw(indices), draw(st.sampled_from(["caption", "note", "source"])), draw(indices))
    for _ in range(draw(st.integers(0, 2))):
        builder.join(draw(indices), draw(indices))
    return builder.build("d", "test", has_links=True)


@given(documents(), st.integers(8, 200))
def test_passages_and_titles_cover_the_text_once(document, size):
    for overlay in (Overlay(), document.overlay):
        passages = StructureChunker().chunk(document.text, overlay, size)
        assert all(end - start <= size for start, end in passages.spans)
        covered = "".join(document.text_of(span) for span in sorted([*passages.spans, *passages.titles]))
        assert "".join(covered.split()) == "".join(document.text.split())


@given(documents(), st.integers(16, 300), st.integers(16, 64))
def test_what_is_shown_is_what_is_paid_for(document, budget, size):
    searcher = Searcher(document.text)
    for overlay in (Overlay(), document.overlay):
        for found in searcher.contexts(["ox elk", "研发"], overlay, Search(budget, size)):
            assert found.tokens == count_tokens(render(document.text, found.pieces), None) <= budget


@given(documents())
def test_a_large_budget_shows_all_the_text_in_every_condition(document):
    searcher = Searcher(document.text)
    for overlay in (Overlay(), document.overlay):
        [found] = searcher.contexts(["ox"], overlay, Search(100_000, 16))
        assert "".join("".join(map(document.text_of, found.spans)).split()) == "".join(document.text.split())


def test_a_named_tokenizer_holds_the_budget():
    from tokenizers import Tokenizer

    document = markdown("\n\n".join(f"# Part {n}\n\n{filler(n)} walrus {n}" for n in range(20)))
    for overlay in (Overlay(), document.overlay):
        shown = context(document, "walrus", overlay, 200, 40, tokenizer=TOKENIZER)
        assert 180 <= len(Tokenizer.from_pretrained(TOKENIZER).encode(shown).ids) <= 204


@given(documents(), st.integers(16, 100))
def test_a_context_depends_neither_on_other_questions_nor_on_earlier_searches(document, budget):
    questions, search, searcher = (
        ["how many ox", "elk 研发", "1,056 ox elk", "?"],
        Search(budget, 16),
        Searcher(document.text),
    )
    for overlay in (document.overlay, Overlay(), document.overlay):
        alone = [Searcher(document.text).contexts([question], overlay, search)[0] for question in questions]
        assert searcher.contexts(questions, overlay, search) == alone
