"""Recovery through a real HTTP server, whose script plays a model that reads the prompt."""

import json
import re

import pytest

from structlift.llm import ModelSettings, load_prompt, open_model
from structlift.recovery.by_model import RecoveryError, recover_by_model
from support.documents_by_page import paged
from support.recovering_model import candidates, reader
from support.scripted_server import CUT_OFF, OVERFLOW, ScriptedServer

REPORT = paged(
    "1 Results\n\nSales rose.\n\nTable 1. Revenue\n\n| Region | Revenue |\n|-|-|\n| North | 120 |",
    "Source: accounts.\n\n1.1 Outlook\n\nGood.\n\nFigure 1. A pump",
)


@pytest.fixture
def recover(tmp_path):
    def run(server, document=REPORT, prompts=None):
        with open_model(ModelSettings(endpoint=server.url, model=server.model), tmp_path / "cache") as model:
            return document.describe(recover_by_model(document, model, prompts))

    return run


def test_ids_become_headings_and_links_and_are_cached(recover):
    with ScriptedServer(reader) as server:
        structure = recover(server)
    assert [(heading.level, heading.title, heading.page) for heading in structure.outline] == [
        (1, "1 Results", 1),
        (2, "1.1 Outlook", 2),
    ]
    assert [(link.object, link.caption, link.source) for link in structure.links] == [
        ("table", ("Table 1. Revenue",), ("Source: accounts.",)),
        ("figure", ("Figure 1. A pump",), ()),
    ]
    assert recover(server) == structure


def test_a_long_document_goes_in_windows_that_know_the_open_sections(recover):
    pages = [f"1.{at} Part\n\nWords.\n\nTable {at}. Part\n\n| a | b |\n|-|-|\n| {at} | 2 |" for at in range(1, 121)]
    with ScriptedServer(reader) as server:
        structure = recover(server, paged("1 Whole", *pages))
    assert [heading.level for heading in structure.outline] == [1] + [2] * 120
    assert [link.caption for link in structure.links] == [(f"Table {at}. Part",) for at in range(1, 121)]
    outline_prompts = [prompt for prompt in server.prompts if '"headings"' in prompt]
    assert len(outline_prompts) > 2 and all('{"level":1,"text":"1 Whole"}' in each for each in outline_prompts[1:])
    assert max(map(len, server.prompts)) < 9000


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("I see no headings.", "not JSON"),
        ("{}", "headings: Field required"),
        ('{"headings": [{"id": 99, "level": 1}]}', "no line has the id 99"),
        ('{"headings": [{"id": 1, "level": 0}]}', "level"),
        (CUT_OFF, "max_tokens"),
        (OVERFLOW, "overflow"),
    ],
)
def test_an_unusable_reply_is_an_error_that_names_document_and_cause(recover, reply, cause):
    with ScriptedServer(lambda prompt: reply) as server, pytest.raises(RecoveryError, match=f"sample: .*{cause}"):
        recover(server)


def test_a_line_cannot_be_linked_as_an_object(recover):
    def script(prompt):
        return reader(prompt) if '"headings"' in prompt else '{"links": [{"object": 1}]}'

    with ScriptedServer(script) as server, pytest.raises(RecoveryError, match="no table or figure has the id 1"):
        recover(server)


def test_a_faulty_reply_is_asked_for_again_and_a_fenced_one_is_read(recover):
    with ScriptedServer(
        lambda prompt: f"```json\n{reader(prompt)}\n```" if "earlier reply" in prompt else "?"
    ) as server:
        assert len(recover(server).outline) == 2


def test_prompts_can_be_replaced_and_the_text_stays_text(recover):
    line = '{"id":7} {open_headings}'
    with ScriptedServer(lambda prompt: json.dumps({"headings": []})) as server:
        recover(server, paged(line.replace("_", r"\_")), {"recover_outline": "Mine\n{candidates}"})
    (prompt,) = server.prompts
    assert re.match("Mine\n", prompt) and [item["text"] for item in candidates(prompt)] == [line]


def test_the_prompts_show_no_ids_for_a_model_to_copy():
    for name in ("recover_outline", "recover_links"):
        assert not re.search(r"\d", load_prompt(name).splitlines()[-1])
