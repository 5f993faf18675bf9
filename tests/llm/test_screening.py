"""Cut prompts and cut-off thoughts, which show only beside a run's other replies."""

import random
from functools import cache as remembered

import pytest
from tokenizers import Tokenizer

from structlift.bundled import bundled
from structlift.llm.costs import CostBound, most_tokens
from support.llama_server import REPOSITORY
from support.scripted_server import Completion, ScriptedServer

TEMPLATE_TOKENS = 30
CHINESE = "港口 的 收入 在 这一年 有所 增长 ， 。 桥梁 于 开通 董事会 批准 了 新 预算 货运量 下降 公司 报告".split()


@remembered
def tokenizer(name=REPOSITORY):
    return Tokenizer.from_pretrained(name)


def count(prompt):
    return len(tokenizer().encode(prompt).ids) + TEMPLATE_TOKENS


def prose(number, characters=2000):
    text = " ".join(bundled("structures", "documents/textbook-chapter.md").read_text().split())
    return text[number * 170 :][: characters + 11 * (number % 9)]


def table(number):
    chance = random.Random(number)
    return "\n".join(f"| Pier {row} | {chance.randrange(10**6):,} | {chance.random():.1%} |" for row in range(20))


def chinese(number):
    return "".join(random.Random(number).choices(CHINESE, k=150))


def windowed(cut):
    return ScriptedServer(lambda prompt: Completion("42", prompt_tokens=cut(count(prompt))))


def statuses(replies):
    return [reply.status for reply in replies]


def test_tables_and_chinese_among_prose_raise_no_alarm(ask):
    prompts = [
        *map(prose, range(40)),
        *map(table, range(10)),
        *map(chinese, range(10)),
        "." * 3000,
        "-" * 900 + prose(1),
    ]
    with windowed(lambda tokens: tokens) as server:
        assert set(statuses(ask(server, *prompts))) == {"ok"}


@pytest.mark.parametrize("place", [0, 20, 40])
def test_one_prompt_cut_by_a_tenth_is_caught_wherever_it_comes(ask, place):
    prompts = [prose(number, 1700) for number in range(40)]
    prompts.insert(place, long := prose(7, 2600))
    with windowed(lambda tokens: min(tokens, int(0.9 * count(long)))) as server:
        replies = ask(server, *prompts, concurrency=2)
    assert statuses(replies) == ["prompt_shortened" if prompt == long else "ok" for prompt in prompts]


@pytest.mark.parametrize("kind", [prose, table, chinese])
def test_when_every_prompt_is_cut_all_are_caught_and_none_is_kept(ask, kind):
    prompts = [kind(number) + " x" * number for number in range(30)]
    window = int(0.9 * min(map(count, prompts)))
    with windowed(lambda tokens: min(tokens, window)) as server:
        assert set(statuses(ask(server, *prompts, run="one"))) == {"prompt_shortened"}
        assert len(server.requests) == 30 + 3
        window *= 2
        assert {(reply.status, reply.cached) for reply in ask(server, *prompts, run="one")} == {("ok", False)}


def test_a_cut_reply_that_was_passed_on_before_the_evidence_came_is_withdrawn(connect):
    prompts = [prose(number, 2000 + 40 * number) for number in range(3)]
    window = int(0.9 * min(map(count, prompts)))
    with windowed(lambda tokens: min(tokens, window)) as server, connect(server) as model:
        assert [model.submit(prompt).result() for prompt in prompts][-1].status == "prompt_shortened"
        assert not any(map(model.is_cached, prompts)) and "shortened" in model.notices[0]


THOUGHT = Completion("The bridge is mentioned twice. 1931 is one date, but", "length")
LONG_ANSWER = Completion("It opened in 1931, after four years of work, and", "length")


@pytest.mark.parametrize(
    ("capped", "others", "status"),
    [
        (THOUGHT, "Two dates.</think>1931", "cut_off"),
        (LONG_ANSWER, "1931", "ok"),
        (LONG_ANSWER, "<think>Two dates.</think>1931", "ok"),
        (Completion("Two dates.</think>It opened in 1931, after", "length"), "Two dates.</think>1931", "ok"),
        (Completion("Let me answer: 1931, and", "length", reasoning="Two dates"), "1931", "ok"),
    ],
)
@pytest.mark.parametrize("prompts", ["Ab", "ABC"], ids=["the capped reply comes first", "all are capped"])
def test_a_reply_at_the_cap_is_a_thought_if_the_template_opens_one(ask, capped, others, status, prompts):
    with ScriptedServer(lambda prompt: capped if prompt.isupper() else others) as server:
        assert ask(server, *prompts, concurrency=1)[0].status == ask(server, "A")[0].status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Okay, so I need to find the year. The context says 1931", "cut_off"),
        ("We need to answer from the context. It says 1931", "cut_off"),
        ("Okay, the user is asking about the bridge", "cut_off"),
        ("嗯，用户问的是", "cut_off"),
        ("First Avenue, which opened in 1931 and", "ok"),
        ("Okay, it opened in 1931, and", "ok"),
        ("The user manual says 1931, and", "ok"),
    ],
)
def test_a_lone_reply_at_the_cap_is_told_by_how_it_opens(ask, text, status):
    with ScriptedServer(lambda prompt: Completion(text, "length")) as server:
        assert ask(server, "When?")[0].status == status


@pytest.mark.parametrize("name", [REPOSITORY, "google/flan-t5-base"])
def test_no_real_tokenizer_exceeds_the_bound(name):
    chance = random.Random(0)
    noise = ["".join(chr(chance.randrange(32, top)) for _ in range(300)) for top in (127, 0x2000, 0xD000)]
    for text in [prose(0), table(0), chinese(0), "1 2 3 " * 50, "ﷺ㌀" * 20, "🙂" * 30, "x", *noise]:
        assert len(tokenizer(name).encode(text, add_special_tokens=False).ids) <= most_tokens(text)


def test_the_bound_covers_recounts_checks_and_a_changed_model(connect):
    prompts = [*map(table, range(30)), table(0) * 2]
    with windowed(lambda tokens: min(tokens, 600)) as server:
        for reusing in (True, True, False):
            with connect(server, prompt_price=1, completion_price=2) as model:
                bound = CostBound(model)
                for prompt in prompts:
                    bound.add(prompt)
                if not reusing:
                    server.script = lambda prompt: Completion("other", prompt_tokens=count(prompt))
                for prompt in prompts:
                    model.submit(prompt)
            most, used = bound.total(reusing=reusing), model.usage
            assert 0 < used.requests <= most.requests and used.prompt_tokens <= most.prompt_tokens
            assert model.settings.cost(used.prompt_tokens, used.completion_tokens) <= bound.cost(reusing=reusing)
