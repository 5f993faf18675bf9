"""Cut prompts and the dry run's bound, against real tokenizers: python -m benchmarks.token_counts FOLDER...

Prompts are stretches of the folders' documents. A simulated server counts them with a real tokenizer, and cuts them
as servers do.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

from tokenizers import Tokenizer

from benchmarks.common import print_table
from structlift.llm import fill, load_prompt
from structlift.llm.costs import most_tokens
from structlift.llm.shortening import Shortening
from structlift.model import Span
from structlift.readers import catalogue
from structlift.retrieval.tokens import TokenCounter

TOKENIZERS = [
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "openai-community/gpt2",
    "FacebookAI/xlm-roberta-base",
    "google-bert/bert-base-multilingual-cased",
]
PROMPTS, DOCUMENTS, BUDGET, TEMPLATE, FIRST_BATCH, BATCH = 400, 12, 1024, 30, 24, 16
Cut = Callable[[int], int]


def prompts_from(folder: str) -> list[str]:
    chance, template = random.Random(0), load_prompt("answer")
    entries = list(catalogue(folder).values())
    texts = [entry.document().text[:200_000] for entry in chance.sample(entries, min(len(entries), 10 * DOCUMENTS))]
    long = [text for text in texts if len(text) > 20_000][:DOCUMENTS] or ["\n\n".join(texts)]
    prompts = []
    for text in long:
        counter = TokenCounter(text, None)
        for _ in range(PROMPTS // len(long)):
            start = chance.randrange(len(text) - 8_000)
            span, _ = counter.head(Span(start, len(text)), BUDGET - chance.randrange(60))
            prompts.append(fill(template, context=text[span.start : span.end], question="What is stated?"))
    return prompts


def servers(counts: Sequence[int]) -> dict[str, tuple[Cut, bool]]:
    """How each cuts a prompt of so many tokens, and whether the longest prompts come first."""
    ordered = sorted(counts)

    def window(size: float) -> Cut:
        return lambda count: min(count, int(size))

    top = ordered[len(ordered) * 9 // 10]
    return {
        "none": (window(1e9), False),
        "the longest prompt, by a tenth": (window(0.9 * ordered[-1]), False),
        "a tenth of the prompts, to half the window": (lambda count: count if count <= top else top // 2, False),
        "most prompts, to half the window": (lambda count: count if count <= ordered[60] else ordered[60] // 2, False),
        "half the prompts, which come first": (window(ordered[len(ordered) // 2]), True),
        "all, the shortest by a tenth": (window(0.9 * ordered[0]), False),
    }


def screen(prompts: Sequence[str], count: Callable[[str], int], cut: Cut) -> Counter[str]:
    tally: Counter[str] = Counter()

    def recount(parts: list[str]) -> list[int]:
        tally["extra requests"] += len(parts)
        return [cut(count(part)) for part in parts]

    shortening, starts = Shortening(recount), [0, *range(FIRST_BATCH, len(prompts), BATCH), len(prompts)]
    for start, end in pairwise(starts):
        true = [count(prompt) for prompt in prompts[start:end]]
        for tokens, found in zip(true, shortening.find(prompts[start:end], list(map(cut, true))), strict=True):
            if cut(tokens) <= 0.9 * tokens:
                tally["cut by a tenth or more"] += 1
                tally["of those, caught"] += found
            elif cut(tokens) == tokens:
                tally["whole"] += 1
                tally["of those, called cut"] += found
    return tally


def main(*folders: str) -> None:
    totals: dict[str, Counter[str]] = {}
    closest = 0.0
    for prompts in map(prompts_from, folders):
        for tokenizer in map(Tokenizer.from_pretrained, TOKENIZERS):
            count = cache(lambda text, tokenizer=tokenizer: len(tokenizer.encode(text).ids) + TEMPLATE)
            closest = max(closest, *((count(prompt) - TEMPLATE) / most_tokens(prompt) for prompt in prompts))
            for name, (cut, longest_first) in servers(list(map(count, prompts))).items():
                ordered = sorted(prompts, key=count, reverse=True) if longest_first else prompts
                totals.setdefault(name, Counter()).update(screen(ordered, count, cut))
    columns = ["cut by a tenth or more", "of those, caught", "whole", "of those, called cut", "extra requests"]
    print_table(
        f"{len(folders) * len(TOKENIZERS)} runs of about {PROMPTS} prompts for each server",
        ["The server cuts", *columns],
        [(name, *(tally[column] for column in columns)) for name, tally in totals.items()],
    )
    print(f"The longest count is {closest:.0%} of the dry run's bound.")


if __name__ == "__main__":
    main(*sys.argv[1:])
