"""The embedded model against CTranslate2 given one prompt at a time, on prompts the size of the demo's."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import ctranslate2
import loky

from benchmarks.common import print_table
from structlift.bundled import bundled
from structlift.llm import ModelSettings, fill, load_prompt, open_model
from structlift.llm.embedded import T5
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


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def ours(prompts: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder, open_model(ModelSettings(), Path(folder, "cache")) as model:
        model.submit("Warm up.").result()
        return seconds_of(lambda: [future.result() for future in [model.submit(prompt) for prompt in prompts]])


def plain(prompts: list[list[str]], threads: int, batch_size: int) -> float:
    translator = ctranslate2.Translator(str(model_folder()), compute_type="int8", intra_threads=threads)
    options = {"beam_size": 1, "max_input_length": 0, "max_decoding_length": ModelSettings().reply_cap()}
    translator.translate_batch([prompts[0][-8:]], **options)
    return seconds_of(lambda: translator.translate_batch(prompts, max_batch_size=batch_size, **options))


def main() -> None:
    prompts, cores = sample_prompts(), loky.cpu_count()
    pieces = list(map(T5(workers=1).pieces, prompts))
    seconds = {
        "structlift: a prompt on each core": (our_seconds := ours(prompts)),
        "one at a time, on one core": plain(pieces, threads=1, batch_size=1),
        "one at a time, on all cores": plain(pieces, threads=cores, batch_size=1),
        "batches of 8, on all cores": plain(pieces, threads=cores, batch_size=8),
    }
    print_table(
        f"Embedded model: {len(prompts)} prompts of {sum(map(len, pieces)) // len(pieces)} tokens, {cores} cores",
        ["Method", "Seconds per prompt", "Times structlift's"],
        [(method, total / len(prompts), total / our_seconds) for method, total in seconds.items()],
    )


if __name__ == "__main__":
    main()
