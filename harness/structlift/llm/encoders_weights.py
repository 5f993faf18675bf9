"""Fetch a small BERT and convert it for CTranslate2, whose own converter would need torch."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from structlift.llm.checkpoints import Checkpoint

_FORMAT = 1


def encoder_folder(checkpoint: Checkpoint) -> Path:
    return checkpoint.converted(_FORMAT, partial(_convert, checkpoint.download))


def _convert(fetch: Callable[[str], Path], folder: Path) -> None:
    from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
    from ctranslate2.specs.common_spec import EmbeddingsMerge
    from safetensors.numpy import load_file

    config = orjson.loads(fetch("config.json").read_bytes())
    tensors = {name.removeprefix("bert."): tensor for name, tensor in load_file(fetch("model.safetensors")).items()}
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    spec = TransformerEncoderModelSpec(encoder, pooling_layer=True, pooling_activation=Activation.Tanh)
    _set_weights(spec, tensors)
    numbers = orjson.loads(fetch("tokenizer.json").read_bytes())["model"]["vocab"]
    spec.register_vocabulary(sorted(numbers, key=numbers.get))
    spec.config.unk_token, spec.config.layer_norm_epsilon = "[UNK]", config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    shutil.copyfile(fetch("tokenizer.json"), folder / "tokenizer.json")
    if "classifier.weight" in tensors:
        np.save(folder / "classifier.npy", np.append(tensors["classifier.weight"], tensors["classifier.bias"]))


def _set_weights(spec: Any, tensors: dict[str, Any]) -> None:
    def set_linear(linear: Any, *names: str) -> None:
        """CTranslate2 stacks the projections that share an input into one matrix."""
        linear.weight, linear.bias = (np.concatenate([tensors[f"{n}.{p}"] for n in names]) for p in ("weight", "bias"))

    def set_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = tensors[f"{name}.LayerNorm.weight"], tensors[f"{name}.LayerNorm.bias"]

    encoder = spec.encoder
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = tensors["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = tensors["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = tensors["embeddings.position_embeddings.weight"]
    set_norm(encoder.layernorm_embedding, "embeddings")
    set_linear(spec.pooler_dense, "pooler.dense")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        set_linear(attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        set_linear(attention.linear[1], f"{name}.attention.output.dense")
        set_norm(attention.layer_norm, f"{name}.attention.output")
        set_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        set_linear(layer.ffn.linear_1, f"{name}.output.dense")
        set_norm(layer.ffn.layer_norm, f"{name}.output")
