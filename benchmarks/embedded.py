"""The embedded model against CTranslate2 given one prompt at a time, on prompts the size of the demo's."""

import operator
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import loky
from tokenizers import Tokenizer

from benchmarks.common import print_table
from structlift.bundled import bundled
from structlift.llm import ModelSettings, fill, load_prompt, open_model
from structlift.llm.weights import model_folder
from structlift.readers.questions import read_questions

PROMPTS = 24
CONTEXT_CHARACTERS = 2_000


def sample_prompts() -> list[str]:
    """Each of the sample's first questions, with the text around its evidence."""
    prompts = []
    for question in read_questions(bundled("qa_sets", "sample.jsonl"))[:PROMPTS]:
        text = bundled("structures", "documents", f"{question.doc}.md").read_text(encoding="utf-8")
        found = text.find(question.evidence[0][0][:20]) if question.evidence else 0
        start = max(0, found - CONTEXT_CHARACTERS // 2)
        context = text[start : start + CONTEXT_CHARACTERS]
        prompts.append(fill(load_prompt("answer"), context=context, question=question.text))
    return prompts


class Measured(NamedTuple):
    replies: list[str]
    wall: float
    cpu: float


def measure(answer: Callable[[], list[str]]) -> Measured:
    wall, cpu = time.perf_counter(), time.process_time()
    return Measured(answer(), time.perf_counter() - wall, time.process_time() - cpu)


def ours(prompts: list[str]) -> Measured:
    with tempfile.TemporaryDirectory() as folder, open_model(ModelSettings(), Path(folder, "cache")) as model:
        model.submit("Warm up.").result()
        return measure(lambda: [future.result().text for future in [model.submit(prompt) for prompt in prompts]])


def plain(prompts: list[str], *, workers: int, threads: int, batch_size: int) -> Measured:
    """CTranslate2 sorts the prompts by length before it batches them."""
    tokenizer = Tokenizer.from_file(str(model_folder() / "tokenizer.json"))
    translator = ctranslate2.Translator(
        str(model_folder()), compute_type="int8", inter_threads=workers, intra_threads=threads
    )

    def answer(texts: list[str]) -> list[str]:
        results = translator.translate_batch(
            [[tokenizer.id_to_token(number) for number in tokenizer.encode(text).ids] for text in texts],
            max_batch_size=batch_size,
            beam_size=1,
            max_input_length=0,
            max_decoding_length=ModelSettings().reply_cap(),
        )
        return [tokenizer.decode(list(map(tokenizer.token_to_id, result.hypotheses[0]))).strip() for result in results]

    answer(["Warm up."])
    return measure(lambda: answer(prompts))


def main() -> None:
    prompts, cores = sample_prompts(), loky.cpu_count()
    # Ours goes first, so the others get the allocator as it has tuned it.
    runs = {
        "structlift: a prompt on each core": (our := ours(prompts)),
        "one at a time, on one core": plain(prompts, workers=1, threads=1, batch_size=1),
        "one at a time, on all cores": plain(prompts, workers=1, threads=cores, batch_size=1),
        "a batch of 4 on all cores": plain(prompts, workers=1, threads=cores, batch_size=4),
        "a batch of 4 on each core": plain(prompts, workers=cores, threads=1, batch_size=4),
    }
    count = len(prompts)
    print_table(
        f"Embedded model: {count} prompts with {CONTEXT_CHARACTERS:,} characters of context, {cores} cores",
        ["Method", "Seconds per prompt", "Times structlift's", "CPU seconds per prompt", "Replies unlike structlift's"],
        [
            (method, wall / count, wall / our.wall, cpu / count, sum(map(operator.ne, replies, our.replies)))
            for method, (replies, wall, cpu) in runs.items()
        ],
    )


if __name__ == "__main__":
    main()
