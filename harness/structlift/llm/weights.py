"""Fetch the embedded model and convert it for CTranslate2, whose own converter would need torch."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson

from structlift.llm.checkpoints import Checkpoint
from structlift.llm.settings import EMBEDDED_MODEL, EMBEDDED_REVISION

_FORMAT = 1
_INSTEAD = "Or answer with --endpoint, or measure retrieval alone with --answerer none."
_CHECKPOINT = Checkpoint(EMBEDDED_MODEL, EMBEDDED_REVISION, "1 GB", "250 MB", _INSTEAD)


def model_folder() -> Path:
    def convert(folder: Path) -> None:
        config, tokenizer, weights = map(_CHECKPOINT.download, ("config.json", "tokenizer.json", "model.safetensors"))
        _convert(config, tokenizer, weights, folder)

    return _CHECKPOINT.converted(_FORMAT, convert)


def _convert(config_file: Path, tokenizer_file: Path, weights_file: Path, folder: Path) -> None:
    from ctranslate2.specs import Activation, TransformerSpec
    from safetensors import safe_open

    config = orjson.loads(config_file.read_bytes())
    spec = TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        rms_norm=True,
        ffn_glu=True,
        activation=Activation.GELUTanh,
        relative_attention_bias=True,
    )
    with safe_open(weights_file, "numpy") as tensors:
        _set_weights(spec, lambda name: tensors.get_tensor(f"{name}.weight"), config["relative_attention_max_distance"])

    # The embedding matrix has more rows than the tokeniser has pieces.
    pieces = [piece for piece, _ in orjson.loads(tokenizer_file.read_bytes())["model"]["vocab"]]
    pieces += [f"<unused_{number}>" for number in range(len(pieces), config["vocab_size"])]
    spec.register_source_vocabulary(pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.bos_token = spec.config.decoder_start_token = pieces[config["decoder_start_token_id"]]
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    shutil.copyfile(tokenizer_file, folder / "tokenizer.json")


def _set_weights(spec: Any, weight: Callable[[str], Any], max_distance: int) -> None:
    import numpy as np

    def set_attention(attention: Any, sublayer: str, kind: str, fused: list[str]) -> None:
        """CTranslate2 stacks the projections that share an input into one matrix."""
        attention.layer_norm.gamma = weight(f"{sublayer}.layer_norm")
        attention.queries_scale = 1.0  # T5 does not scale attention scores.
        for linear, projections in zip(attention.linear, fused, strict=True):
            linear.weight = np.concatenate([weight(f"{sublayer}.{kind}.{letter}") for letter in projections])

    def set_feed_forward(network: Any, sublayer: str) -> None:
        network.layer_norm.gamma = weight(f"{sublayer}.layer_norm")
        network.linear_0.weight = weight(f"{sublayer}.DenseReluDense.wi_0")
        network.linear_0_noact.weight = weight(f"{sublayer}.DenseReluDense.wi_1")
        network.linear_1.weight = weight(f"{sublayer}.DenseReluDense.wo")

    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = weight("shared")
    spec.decoder.projection.weight = weight("lm_head")
    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.scale_embeddings = False
        stack.layer_norm.gamma = weight(f"{side}.final_layer_norm")
        # All layers of a side use the position bias of its first.
        position_bias = weight(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias")
        for number, layer in enumerate(stack.layer):
            block = f"{side}.block.{number}.layer"
            set_attention(layer.self_attention, f"{block}.0", "SelfAttention", ["qkv", "o"])
            layer.self_attention.relative_attention_bias = position_bias
            layer.self_attention.relative_attention_max_distance = np.int32(max_distance)
            if side == "decoder":
                set_attention(layer.attention, f"{block}.1", "EncDecAttention", ["q", "kv", "o"])
            set_feed_forward(layer.ffn, f"{block}.2" if side == "decoder" else f"{block}.1")
