"""Damaged input gives a sound result or an InputError, and nothing else."""

import json
import random
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.errors import InputError
from structlift.model import Document
from structlift.readers import read_questions
from structlift.readers.census import count
from structlift.writing.structures import dump_structure
from support.reading import read_as, write

ODD_VALUES = [None, "", "x", "<table>", -1, 0, 1.5, 10**12, 1e308, True, [], [[]], [1], ["x"], {}, {"a": 1}]
COMMON = ["\n", "\n\n", " ", "a", "1", "é", "\0", "\x0b", "\r", '"', "\\", "&"]
HTML = "<table> </table> <tr> <td> </td> <sup> </sup> <figure> </figure> <figcaption> <ol> </ol> <li> <h2> <img> <math>"
PIECES = {
    "a.md": [
        *HTML.split(),
        *"# - | |-| $ $$ * ![ ](x) [^1] : ` <!-- --> \f \\begin{tabular} \\end{tabular}".split(" "),
    ],
    "a.html": [*HTML.split(), "<pre>", "<caption>", "<footer>", "<ul role=heading>", "<p hidden>", "&#1;"],
    "a.yaml": [
        "outline:",
        "links:",
        "- ",
        "{",
        "}",
        "[",
        "]",
        "level: ",
        "title: ",
        "bbox: ",
        ",",
        "&a ",
        "*a",
        "!!int ",
    ],
    "a.csv": ["level,title,page\n", "doc,question,answer,pages\n", ",", ";", "1,", "[", "]", "-"],
}
JATS_TAGS = (
    "sec title p label caption fig table-wrap table-wrap-foot fn list list-item sup disp-formula name tr td".split()
)


def try_reading(folder, name, content):
    with suppress(InputError):
        loaded = read_as(folder, name, content)
        json.dumps(count(loaded))
        dump_structure(loaded.structure if isinstance(loaded, Document) else loaded)


@pytest.mark.parametrize("name", PIECES)
@given(drawn=st.data())
def test_any_text(tmp_path, name, drawn):
    content = "".join(drawn.draw(st.lists(st.sampled_from(COMMON + PIECES[name]), max_size=40)))
    try_reading(tmp_path, name, content)
    with suppress(InputError):
        assert all(isinstance(question.text, str) for question in read_questions(tmp_path / name))


def wrapped(inner):
    return st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>", st.sampled_from(JATS_TAGS), st.lists(inner, max_size=4)
    )


@given(st.recursive(st.just(" word "), wrapped, max_leaves=12))
def test_any_jats_tree_is_read(tmp_path, body):
    document = read_as(tmp_path, "a.xml", f"<article><body>{body}</body></article>")
    assert document.text.count("word") == body.count("word")


def shortened(value):
    if isinstance(value, dict):
        return {key: shortened(item) for key, item in value.items()}
    return list(map(shortened, value[:8])) if isinstance(value, list) else value


def damage(value, chance):
    """Replace or remove one value, at a random depth."""
    while True:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if not (isinstance(value[key], dict | list) and value[key] and chance.random() < 0.9):
            break
        value = value[key]
    if chance.random() < 0.2:
        del value[key]
    else:
        value[key] = chance.choice(ODD_VALUES)


def test_damaged_parser_output(data, tmp_path, rounds=10):
    chance = random.Random(0)
    for path in sorted(data.glob("parsers*/*/*.json")):
        if "unclosed" not in path.name:
            text = json.dumps(shortened(json.loads(path.read_bytes())))
            for _ in range(rounds):
                damage(value := json.loads(text), chance)
                try_reading(tmp_path, "a.json", value)
            with pytest.raises(InputError, match="not valid JSON"):
                read_as(tmp_path, "a.json", text[: text.rindex('"')])


def test_damaged_tei(data, tmp_path, rounds=15):
    chance = random.Random(0)
    for path in sorted(data.glob("parsers-2/grobid-tei/*.xml")):
        for _ in range(rounds):
            pieces = re.split(r'(?<==")([^"]*)', path.read_text(encoding="utf-8"))
            for at in chance.sample(range(9, len(pieces), 2), 5):
                pieces[at] = chance.choice(
                    ["", "x", "0", "-1,1,1,1,1", "1,1e308,nan,1,1", "9999999999,1,1,1,1", "1,2;"]
                )
            try_reading(tmp_path, "a.xml", "".join(pieces))


@given(st.dictionaries(st.sampled_from(["id", "answers", "evidence", "pages", "tag"]), st.sampled_from(ODD_VALUES)))
def test_odd_question_fields(tmp_path, fields):
    with suppress(InputError):
        (question,) = read_questions(write(tmp_path, "q.jsonl", {"doc": "a", "question": "?", "answer": "x"} | fields))
        assert all(isinstance(text, str) for text in (question.id, *question.answers, *question.tags.values()))
