"""The model that answers when there is no endpoint: flan-t5-base in int8, one prompt on each core."""

import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import ctranslate2
import loky
from tokenizers import Tokenizer

from structlift import limits
from structlift.errors import StructliftError
from structlift.llm.reply import Reply, Request
from structlift.llm.weights import model_folder

_UNKNOWN = "<unk>"
_CONTROL_PIECE = re.compile(r"</s>|<pad>|<extra_id_\d+>")
_QUESTION_LINE = re.compile(r"^Question:(.*)", re.MULTILINE | re.IGNORECASE)
# Shares of letters outside the vocabulary past which a prompt, or its question, cannot be read.
_LOST_IN_PROMPT = 0.1
_LOST_IN_QUESTION = 0.3
_USE_AN_ENDPOINT = "answer with a larger model: --endpoint URL --model NAME."


class T5:
    """Up to `workers` threads may call `answer` at once, each using one core."""

    def __init__(self, workers: int) -> None:
        folder = model_folder()
        # Once it has freed a block this large, glibc reuses the layers' buffers instead of mapping each afresh.
        bytes(31 << 20)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._translator = ctranslate2.Translator(
                str(folder), compute_type="int8", inter_threads=workers, intra_threads=1
            )
        except Exception as error:  # Neither library has an error type of its own.
            raise StructliftError(f"The embedded model cannot be loaded ({error}). Delete {folder}.") from None

    def answer(self, prompt: str, max_tokens: int) -> Reply:
        if self._loses(prompt, _LOST_IN_PROMPT) or any(
            self._loses(question, _LOST_IN_QUESTION) for question in _QUESTION_LINE.findall(prompt)[-1:]
        ):
            detail = f"The embedded model cannot read this script. To measure accuracy, {_USE_AN_ENDPOINT}"
            return Reply(status="unsupported_text", detail=detail)
        pieces = self.pieces(prompt)
        if len(pieces) > limits.EMBEDDED_PROMPT_TOKENS:
            detail = f"The embedded model reads at most {limits.EMBEDDED_PROMPT_TOKENS:,} tokens."
            return Reply(status="overflow", detail=f"{detail} Lower `budget`, or {_USE_AN_ENDPOINT}")
        # Alone in its batch, a prompt is never padded, so its reply cannot depend on what else was waiting.
        (result,) = self._translator.translate_batch(
            [pieces], beam_size=1, max_input_length=0, max_decoding_length=max_tokens
        )
        written = result.hypotheses[0]
        known = [number for number in map(self._tokenizer.token_to_id, written) if number is not None]
        if text := self._tokenizer.decode(known).strip():
            return Reply(text, "ok", "", len(pieces), len(written))
        detail = f"The embedded model wrote no text, as when the answer is a symbol it lacks; {_USE_AN_ENDPOINT}"
        return Reply("", "cut_off" if len(written) >= max_tokens else "empty", detail, len(pieces), len(written))

    def pieces(self, prompt: str) -> list[str]:
        *text, end = map(self._tokenizer.id_to_token, self._tokenizer.encode(prompt).ids)
        # A document that spells out a control token, such as </s>, must not be obeyed.
        return [*(_UNKNOWN if _CONTROL_PIECE.fullmatch(piece) else piece for piece in text), end]

    def _loses(self, text: str, share: float) -> bool:
        if text.isascii():
            return False
        encoded, unknown = self._tokenizer.encode(text), self._tokenizer.token_to_id(_UNKNOWN)
        spans = (span for number, span in zip(encoded.ids, encoded.offsets, strict=True) if number == unknown)
        return sum(_letters(text[start:end]) for start, end in spans) > share * _letters(text)


class Embedded:
    def __init__(self, stop: Callable[[BaseException], None]) -> None:
        self._stop = stop
        self._cores = loky.cpu_count()
        self._fetched = threading.Event()
        self._closed = False
        self._workers = ThreadPoolExecutor(self._cores, "structlift-embedded")
        # Ctrl-C must not wait for the download, so that is a daemon's work. Loading is not: a daemon that is inside
        # CTranslate2 when Python exits aborts the process.
        threading.Thread(target=self._fetch, name="structlift-download", daemon=True).start()
        self._model = self._workers.submit(self._load)

    def ask(self, request: Request, deliver: Callable[[Reply], None]) -> None:
        self._workers.submit(self._answer, request, deliver)

    def hand_over(self, finish: Callable[[], None]) -> None:
        finish()

    def close(self) -> None:
        self._closed = True
        self._fetched.set()
        self._workers.shutdown(wait=False, cancel_futures=True)

    def _fetch(self) -> None:
        try:
            model_folder()
        except Exception as error:
            self._fail(error)
        self._fetched.set()

    def _load(self) -> T5 | None:
        self._fetched.wait()
        return None if self._closed else T5(self._cores)

    def _answer(self, request: Request, deliver: Callable[[Reply], None]) -> None:
        try:
            if (model := self._model.result()) and not self._closed:
                deliver(model.answer(request.prompt, request.max_tokens))
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        self._closed = True
        self._stop(error)


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))
