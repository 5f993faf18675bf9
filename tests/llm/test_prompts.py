import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift import StructliftError
from structlift.llm import fill, load_prompt

USERS_TEXT = st.lists(st.sampled_from(["{question}", "{context}", "{", "}", "\\1", "\\g<0>", "%s", "a"])).map("".join)


@given(USERS_TEXT, USERS_TEXT)
def test_users_text_and_other_braces_stay_text(context, question):
    filled = fill('{"answer": {other}} {context}|{question} {', context=context, question=question)
    assert filled == '{"answer": {other}} ' + context + "|" + question + " {"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_replacement_is_the_same_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "mine.txt").write_bytes("Café {context}\r\n{question}\r\n".encode(encoding))
    assert load_prompt("answer", path) == "Café {context}\n{question}"


def test_a_replacement_must_keep_the_placeholders(tmp_path):
    (path := tmp_path / "mine.txt").write_text("{contxt} {question}")
    with pytest.raises(StructliftError, match=r"mine\.txt: the answer prompt must contain \{context\}"):
        load_prompt("answer", path)
