"""A real llama.cpp or Ollama server on loopback, in its own process, serving SmolLM2-135M-Instruct."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
from filelock import FileLock

from structlift.llm.cache import user_cache_folder

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = "smol"
WINDOW = 512


@contextmanager
def llama_server(embeddings=False):
    """The server's URL. The server ends when its standard input closes, so it cannot outlive the tests."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, __file__, str(model_file()), str(port), "embeddings" if embeddings else "chat"]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True) as child,
    ):
        try:
            if "ready\n" not in child.stdout:
                log.seek(0)
                raise RuntimeError(f"llama.cpp did not start:\n{log.read()}")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            child.kill()


@contextmanager
def ollama_server(window, template):
    """The URL of a real Ollama that serves the same model with a small context window."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as folder, open(log := Path(folder, "log"), "w") as stream:
        settings = {"HOST": host, "MODELS": f"{folder}/models", "CONTEXT_LENGTH": str(window), "NO_CLOUD": "1"}
        environment = os.environ | {"HOME": folder} | {f"OLLAMA_{name}": value for name, value in settings.items()}
        server = psutil.Popen(["ollama", "serve"], env=environment, stdout=stream, stderr=stream)
        try:
            while f"Listening on {host}" not in log.read_text():
                if server.poll() is not None:
                    raise RuntimeError(f"Ollama did not start:\n{log.read_text()}")
                time.sleep(0.1)
            recipe = Path(folder, "Modelfile")
            recipe.write_text(f'FROM {model_file()}\nTEMPLATE """{template}"""\nPARAMETER num_thread 1\n')
            subprocess.run(["ollama", "create", MODEL, "-f", recipe], env=environment, check=True, capture_output=True)
            yield f"http://{host}/v1"
        finally:
            for process in [*server.children(recursive=True), server] if server.poll() is None else []:
                process.kill()
            server.wait()


def model_file():
    path = user_cache_folder() / "tests" / "smollm2-135m-instruct-q8.gguf"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            _write_gguf(path.with_suffix(".draft"))
            path.with_suffix(".draft").replace(path)
    return path


def _download(name):
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(REPOSITORY, name))


def _write_gguf(path):
    import gguf

    config, tokenizer, tokenizer_config = (
        json.loads(_download(f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    numbers = tokenizer["model"]["vocab"]
    pieces = sorted(numbers, key=numbers.get)
    controls = {token["content"] for token in tokenizer["added_tokens"]}
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(pieces)
    writer.add_token_types([gguf.TokenType.CONTROL if each in controls else gguf.TokenType.NORMAL for each in pieces])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer_config["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    eight_bit = gguf.GGMLQuantizationType.Q8_0
    for name, weights in _tensors(config):
        target = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(target, weights)
        else:
            writer.add_tensor(target, gguf.quantize(weights, eight_bit), raw_dtype=eight_bit)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _tensors(config):
    import gguf
    import numpy as np
    import safetensors

    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in safetensors.deserialize(_download("model.safetensors").read_bytes()):
        raw = np.frombuffer(tensor["data"], np.uint8)
        weights = gguf.dequantize(raw, gguf.GGMLQuantizationType[tensor["dtype"]]).reshape(tensor["shape"])
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # Hugging Face rotates row i of a head with row i + half; llama.cpp rotates neighbours.
            rows = np.arange(len(weights)).reshape(-1, 2, head_size // 2)
            weights = weights[rows.transpose(0, 2, 1).ravel()]
        yield name, weights


def _serve(model, port, mode):
    import xllamacpp

    parameters = xllamacpp.CommonParams()
    parameters.model.path = model
    parameters.model_alias = {MODEL}
    parameters.hostnames = ["127.0.0.1"]
    parameters.port = int(port)
    parameters.n_ctx = WINDOW
    parameters.n_parallel = 1
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = 1
    if mode == "embeddings":
        parameters.embedding = True
        parameters.pooling_type = xllamacpp.llama_pooling_type.LLAMA_POOLING_TYPE_MEAN
    server = xllamacpp.Server(parameters)
    print("ready", flush=True)
    sys.stdin.read()
    del server


if __name__ == "__main__":
    _serve(*sys.argv[1:])
