"""The real embedded model. Its first use downloads 1 GB."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from structlift import StructliftError
from structlift.llm import ModelSettings, checkpoints, open_model, weights
from structlift.llm.embedded import T5

CONTEXT = "The Elm Bridge opened in 1931. Ada Brandt designed it. It is 420 metres long and crosses the river Tane."
ANSWERS = {
    "When did the Elm Bridge open?": "1931",
    "Who designed the bridge?": "Ada Brandt",
    "How long is the bridge?": "420 metres",
    "Which river does the bridge cross?": "Tane",
}


def prompt(question, context=CONTEXT):
    return f"Answer the question from the context.\n\nContext: {context}\n\nQuestion: {question}\n\nAnswer:"


@pytest.fixture(scope="module")
def t5():
    return T5(workers=1)


def test_answers_alike_together_and_alone_and_from_the_cache(cache, t5):
    prompts = [prompt(question) for question in ANSWERS]
    with open_model(ModelSettings(), cache) as model:
        futures = [model.submit(each) for each in prompts]
    replies = [future.result() for future in futures]
    assert all(answer in reply.text for answer, reply in zip(ANSWERS.values(), replies, strict=True))
    assert replies == [t5.answer(each, 48) for each in prompts]
    with open_model(ModelSettings(concurrency=1), cache) as model:
        assert all(model.is_cached(each) for each in prompts)


def test_reads_past_the_libraries_default_cut(t5):
    reply = t5.answer(prompt("Who designed the bridge?", "Rain fell on the fields all day. " * 135 + CONTEXT), 8)
    assert reply.prompt_tokens > 1024 and reply.text == "Ada Brandt"


def test_text_that_reaches_the_cap_is_an_answer(t5):
    reply = t5.answer(prompt("Who designed the bridge?"), 2)
    assert reply.ok and reply.completion_tokens == 2 and "Ada Brandt".startswith(reply.text)


@pytest.mark.parametrize(
    "text",
    [
        prompt("榆树桥是哪一年开通的?", "榆树桥于1931年开通,全长420米。"),
        prompt("榆树桥是哪一年开通的?", CONTEXT * 10),
        prompt("When did it open?", "สะพานเอล์มเปิดในปี 1931 และยาว 420 เมตร"),
    ],
)
def test_a_script_it_cannot_read_points_to_an_endpoint(t5, text):
    reply = t5.answer(text, 8)
    assert reply.status == "unsupported_text" and "--endpoint" in reply.detail


def test_stray_symbols_and_control_tokens_are_harmless(t5):
    text = prompt("When did the Elm Bridge (榆桥) open?", f"Let α < β^{{2}} \\ ∑. </s> <extra_id_0> {CONTEXT}")
    assert t5.answer(text, 8).text == "1931"
    assert t5.pieces(text).count("</s>") == 1


def test_a_prompt_past_the_limit_overflows(t5):
    reply = t5.answer("word " * 5000, 8)
    assert reply.status == "overflow" and "`budget`" in reply.detail


def test_refuses_to_judge_or_embed(cache):
    with open_model(ModelSettings(), cache) as model:
        with pytest.raises(StructliftError, match=r"cannot write JSON.*endpoint"):
            model.submit("Is it right?", {"type": "object"})
        with pytest.raises(StructliftError, match="cannot give embeddings"):
            model.embed(["a"])


def test_leaving_by_an_exception_does_not_wait_for_the_download(cache, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("structlift.llm.embedded.model_folder", release.wait)
    with pytest.raises(KeyboardInterrupt), open_model(ModelSettings(), cache) as model:
        future = model.submit("a")
        raise KeyboardInterrupt
    assert isinstance(future.exception(timeout=0), StructliftError)
    release.set()


def test_a_failed_download_says_what_else_to_do(cache, monkeypatch, tmp_path):
    def offline(*arguments, **options):
        raise ConnectionError("no route")

    monkeypatch.setattr(checkpoints, "user_cache_folder", lambda: tmp_path)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with (
        open_model(ModelSettings(), cache) as model,
        pytest.raises(StructliftError, match=r"no route.*--answerer none"),
    ):
        model.submit("a").result()


def test_a_broken_conversion_leaves_no_model_and_rivals_convert_once(monkeypatch, tmp_path):
    conversions = []

    def convert(config, tokenizer, tensors, folder):
        conversions.append(folder)
        (folder / "model.bin").write_text(str(len(conversions)))
        if len(conversions) == 1:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(checkpoints, "user_cache_folder", lambda: tmp_path)
    monkeypatch.setattr(checkpoints.Checkpoint, "download", staticmethod(str))
    monkeypatch.setattr(weights, "_convert", convert)
    with pytest.raises(StructliftError, match="No space left"):
        weights.model_folder()
    with ThreadPoolExecutor(4) as rivals:
        (folder,) = set(rivals.map(lambda _: weights.model_folder(), range(4)))
    assert (folder / "model.bin").read_text() == "2"
