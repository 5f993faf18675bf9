import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.errors import InputError
from structlift.model import Continuation, Heading, Link, Span, Structure
from structlift.model.structure import PARTS
from structlift.readers import catalogue
from structlift.readers.files import File
from structlift.writing.structures import dump_structure
from support.pdfs import Image, write_pdf
from support.reading import read_as, write

TEXT = st.text() | st.sampled_from(["null", "~", "1.10", "No", "a: b", "# c", "2020-01-01", " x "])
PAGE = st.none() | st.integers(1, 999)
BOX = st.none() | st.tuples(*[st.floats(0, 1000)] * 4)
AT = st.none() | st.builds(Span, st.integers(0, 9), st.integers(9, 99))
LABELS = st.fixed_dictionaries(dict.fromkeys(PARTS, st.sampled_from(["people", "model", "parser"])))
TEXTS = st.lists(TEXT, max_size=2).map(tuple)


def some(items):
    return st.lists(items, max_size=3).map(tuple)


STRUCTURES = st.builds(
    Structure,
    st.none() | some(st.builds(Heading, st.integers(1, 9), TEXT, PAGE, st.booleans(), BOX, TEXT, st.none() | TEXT, AT)),
    st.none() | some(st.builds(Link, st.sampled_from(["table", "figure"]), PAGE, TEXT, TEXTS, TEXTS, TEXTS, BOX, TEXT)),
    some(st.builds(Continuation, st.just("table"), TEXT, TEXT, PAGE, PAGE)),
    st.sampled_from(["people", "parser"]),
    st.just({}),
)


@given(STRUCTURES)
def test_round_trip(tmp_path, structure):
    text = dump_structure(structure)
    assert text.startswith("format: 2\n")
    assert read_as(tmp_path, "a.yaml", text) == structure


@given(STRUCTURES, LABELS)
def test_each_part_keeps_its_own_label(tmp_path, structure, labels):
    read = read_as(tmp_path, "a.yaml", dump_structure(structure.labelled(labels)))
    assert {part: read.labeller(part) for part in PARTS} == labels
    if read.labelled_by == "people":
        assert all(labels[part] == "people" for part in PARTS if getattr(read.vouched(), part))


def test_typed_values_keep_their_spelling(tmp_path):
    text = """Labelled by: People
outline:
  - {Level: 1, title: 1.10, page: null}
  - {level: 2, title: No, page: 3, ignorable: yes}
links:
  - {object: Table, caption: 2024, note: }
"""
    headings = (Heading(1, "1.10"), Heading(2, "No", 3, True))
    assert read_as(tmp_path, "a.yaml", text) == Structure(headings, (Link("table", caption=("2024",)),), (), "people")


@pytest.mark.parametrize(
    "content",
    [
        'level,title,page\n1,"Costs, net",3\n2,1.10,\n',
        "\ufeffOutline;;\r\n\r\nPage;Level;Heading\r\n3.0;1;Costs, net\r\n;;\r\n;2;1.10\r\n",
        "1,Costs, net,3\n2,1.10\n",
        "```csv\n1,Costs, net,3\n2,1.10\n```",
        'Level\tTitle\tPage\n0\t"Costs,\nnet"\t3\n1\t1.10\t-1\n',
    ],
)
def test_outline_csv(tmp_path, content):
    assert read_as(tmp_path, "a.csv", content).outline == (Heading(1, "Costs, net", 3), Heading(2, "1.10"))


def test_real_outlines_with_stray_quotes_lose_no_row(data):
    books = [entry for id, entry in catalogue(data / "headings/hips").items() if id.endswith("/gold")]
    assert sum(len(entry.structure().outline) for entry in books) == 4716


@pytest.mark.parametrize("pasted", [lambda text: f"```yaml\n{text}```", lambda text: text.replace(" ", "\u00a0")])
def test_yaml_pasted_from_a_chat_or_a_web_page(tmp_path, pasted):
    text = "outline:\n  - level: 1\n    title: Costs\n"
    assert read_as(tmp_path, "a.yaml", pasted(text)).outline == (Heading(1, "Costs"),)


def test_a_scans_bookmarks_are_its_structure(tmp_path):
    (entry,) = catalogue(write_pdf(tmp_path / "a.pdf", [[Image(0, 0, 600, 800)]], [(1, "Wells", 1)])).values()
    assert [(heading.title, heading.page) for heading in entry.structure().outline] == [("Wells", 1)]
    with pytest.raises(InputError, match="scan"):
        entry.document()


def test_an_outline_5000_levels_deep(tmp_path):
    rows = "".join(f"{level},T,1\n" for level in range(1, 5001))
    structure = read_as(tmp_path, "a.csv", rows)
    assert read_as(tmp_path, "a.yaml", dump_structure(structure)).outline[-1].level == 5000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", "format: 3\nchapters: []", "format 3.*upgrade"),
        ("a.yaml", "labelled_by: {link: people}\nlinks: []", "Did you mean 'links'"),
        ("a.yaml", "outline:\n- {level: 1, title: A, at: [9, 2]}", "a start and an end"),
        ("a.yaml", "outlin: []", "Did you mean 'outline'"),
        ("a.yaml", "outline:\n- {level: 1, titel: A}", "`outline.1.titel` is not a key. Did you mean 'title'"),
        ("a.yaml", "outline:\n- {level: 1, title: Costs, net}", "put that text in quotes"),
        ("a.yaml", "outline:\n- {title: A}", "`outline.1.level` is missing"),
        ("a.yaml", "outline:\n- {level: one, title: A}", "level` is 'one'; it should be a valid integer"),
        ("a.yaml", "outline:\n- {level: 1, title: A, page: 0}", "page` is 0; .* from 1"),
        ("a.yaml", "outline: []\noutline: []", "line 2: 'outline' is given twice"),
        ("a.yaml", "outline:\n\t- a", "line 2: .*not tabs"),
        ("a.csv", "level,titel,page\n1,A,1", "Did you mean 'title'"),
        ("a.csv", "level,title,page\n1,A,1\nTotal,,1", "line 3: `level` is 'Total'"),
        ("a.csv", "level,title,page\n1,A,iv", "line 2: `page` is 'iv'"),
    ],
)
def test_faults_are_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_as(tmp_path, name, content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)), "aliases"),
        ("a: &a [*a]", "holds itself"),
        ("[" * 100_000, "nesting"),
        ("a: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("a: 2020-13-45", "not valid YAML"),
    ],
    ids=range(5),
)
def test_harmful_yaml_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        _ = File(write(tmp_path, "a.yaml", content)).yaml


def test_ordinary_aliases_work(tmp_path):
    assert File(write(tmp_path, "a.yaml", "a: &x {b: 1}\nc: {<<: *x}")).yaml == {"a": {"b": 1}, "c": {"b": 1}}
