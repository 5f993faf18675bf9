"""Prompts that a real Ollama cuts to its window without a word."""

import shutil
from types import SimpleNamespace

import pytest
from tokenizers import Tokenizer

from structlift.bundled import bundled
from support.llama_server import MODEL, REPOSITORY, ollama_server

pytestmark = pytest.mark.skipif(not shutil.which("ollama"), reason="Ollama is not on PATH")

WINDOW = 256
TEMPLATE = "<|im_start|>user\n{{ .Prompt }}<|im_end|>\n<|im_start|>assistant\n"


@pytest.fixture(scope="module")
def server():
    with ollama_server(WINDOW, TEMPLATE) as url:
        yield SimpleNamespace(url=url, model=MODEL)


def prompts_of(*shares):
    """Stretches of the sample report, each of that share of the window."""
    tokenizer, text = (
        Tokenizer.from_pretrained(REPOSITORY),
        bundled("structures", "documents/annual-report.md").read_text(),
    )
    ids, around = tokenizer.encode(text).ids, len(tokenizer.encode(TEMPLATE.replace("{{ .Prompt }}", "")).ids)
    return [tokenizer.decode(ids[300 * n :][: round(share * WINDOW) - around]) for n, share in enumerate(shares)]


@pytest.mark.parametrize("shares", [(1.11, 1.12, 1.11), (1.11, 1.12, 1.11, 0.6, 0.9)], ids=["all cut", "cut first"])
def test_prompts_cut_by_a_tenth_are_caught_and_whole_ones_pass(server, ask, shares):
    replies = ask(server, *prompts_of(*shares), max_tokens=2, concurrency=1, timeout=300)
    print([(r.prompt_tokens, r.status) for r in replies])
    assert [reply.status == "prompt_shortened" for reply in replies] == [share > 1 for share in shares]
