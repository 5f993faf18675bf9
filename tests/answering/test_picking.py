"""Reading the sections that a model picks, in the shapes that a real one replied in."""

import pytest

from structlift.answering.picking import Picker
from structlift.llm import ModelSettings, load_prompt, open_model
from structlift.model import Section, Span
from support.scripted_server import ScriptedServer

SECTIONS = [Section(1, title, Span(0, 0)) for title in ("Preface", "2019 in brief", "3.1 Tides", "Weirs", "Tolls")]


@pytest.mark.parametrize(
    ("reply", "picked"),
    [
        ("[5] [2]", [4, 1]),
        ("4, 5", [3, 4]),
        ("[3] 3.1 Tides", [2]),
        ("The 2 likeliest are:\n\n1. [5] Tolls\n2. [4] Weirs", [4, 3]),
        ("The likeliest are:\n\n1. Tolls\n2. **Tides**", [4, 2]),
        ("Section 4: on weirs", [3]),
        ("The toll rose by 2 percent.", []),
        ("1. Herring\n2. Eels", []),
    ],
)
def test_a_reply_is_read_by_number_or_title(reply, picked, tmp_path):
    with (
        ScriptedServer(lambda prompt: reply) as server,
        open_model(ModelSettings(endpoint=server.url, model=server.model), tmp_path / "cache") as model,
    ):
        [pick] = Picker(model, load_prompt("pick_sections", None)).pick(SECTIONS, ["What is the toll?"])
    assert (list(pick.sections), pick.failure) == (picked, "" if picked else "unreadable")
