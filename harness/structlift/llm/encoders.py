"""The embedded models that help to search: an embedder and a cross-encoder, both MiniLM in int8 on one core."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from structlift.errors import StructliftError
from structlift.llm.checkpoints import Checkpoint
from structlift.llm.encoders_weights import encoder_folder
from structlift.remembering import remembered

Floats = NDArray[np.float32]

_minilm = partial(
    Checkpoint,
    download_size="90 MB",
    stored_size="25 MB",
    instead="Or search with `ranker: bm25`, which needs no model.",
)
EMBEDDER = _minilm("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
CROSS_ENCODER = _minilm("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")

_DIMENSIONS = 384
_LONGEST_INPUT = 256  # tokens, as the embedder was trained
_BATCH_TOKENS = 1024
_REMEMBERED_TOGETHER = 2048


def embed(texts: Sequence[str]) -> Floats:
    """One row of unit length for each text."""

    def pooled(output: Any) -> Floats:
        sums = np.asarray(output.last_hidden_state).sum(axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))

    groups = (texts[start : start + _REMEMBERED_TOGETHER] for start in range(0, len(texts), _REMEMBERED_TOGETHER))
    empty = np.empty((0, _DIMENSIONS), np.float32)
    return np.concatenate([empty, *(_encoded(EMBEDDER, list(map(_valid, group)), pooled) for group in groups)])


def relevance(question: str, texts: Sequence[str]) -> Floats:
    """The cross-encoder's logit that each text answers the question."""

    def logits(output: Any) -> Floats:
        classifier = _loaded(CROSS_ENCODER, os.getpid()).classifier
        return np.asarray((np.asarray(output.pooler_output) * classifier[:-1]).sum(axis=1) + classifier[-1])

    return _encoded(CROSS_ENCODER, [(_valid(question), _valid(text)) for text in texts], logits)


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()  # The tokenizer refuses half of a surrogate pair.


def _encoded(checkpoint: Checkpoint, inputs: Sequence[str | tuple[str, str]], read: Callable[[Any], Floats]) -> Floats:
    key = (checkpoint.revision.encode(), orjson.dumps(inputs))
    return remembered(key, lambda: _loaded(checkpoint, os.getpid()).encode(inputs, read))


class _Bert:
    def __init__(self, checkpoint: Checkpoint) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        folder = encoder_folder(checkpoint)
        # Once it has freed a block this large, glibc reuses the layers' buffers instead of mapping each afresh.
        bytes(31 << 20)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
            self.classifier = np.load(folder / "classifier.npy") if checkpoint == CROSS_ENCODER else np.empty(0)
        except Exception as error:  # Neither library has an error type of its own.
            raise StructliftError(f"{checkpoint.name} cannot be loaded ({error}). Delete {folder}.") from None
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST_INPUT)
        self._tokenizer.encode_special_tokens = True  # A document that spells out [SEP] is only text.

    def encode(self, inputs: Sequence[str | tuple[str, str]], read: Callable[[Any], Floats]) -> Floats:
        """A batch holds inputs of one length, so that none is padded and no result depends on the others."""
        by_length = defaultdict(list)
        for one in dict.fromkeys(inputs):
            encoding = self._tokenizer.encode(*((one,) if isinstance(one, str) else one))
            by_length[len(encoding)].append((one, encoding.ids, encoding.type_ids))
        results: dict[str | tuple[str, str], Floats] = {}
        for length, alike in by_length.items():
            step = _BATCH_TOKENS // length
            for start in range(0, len(alike), step):
                batch, ids, types = zip(*alike[start : start + step], strict=True)
                output = self._encoder.forward_batch(list(ids), token_type_ids=list(types))
                results.update(zip(batch, read(output), strict=True))
        return np.array([results[one] for one in inputs], np.float32)


@cache
def _loaded(checkpoint: Checkpoint, process: int) -> _Bert:
    """A model's threads do not survive a fork, so each process loads its own."""
    return _Bert(checkpoint)
