"""Everything that a run's numbers depend on, so that two runs can be told apart."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

import orjson

from structlift.llm import encoders
from structlift.llm.checkpoints import Checkpoint
from structlift.readers import Entry
from structlift.remembering import file_digest
from structlift.study.inputs import Case
from structlift.study.settings import PromptName, Study

Recipe = dict[str, Any]

_APART = ("answerer", "judge", "embedder", "assistant", "parsers", "pipelines")


def make_recipe(study: Study, cases: Sequence[Case], limit: int | None) -> Recipe:
    """Data is known by its content, so the recipe holds no path, and no key, and can be published."""
    settings = study.model_dump(
        mode="json", by_alias=True, exclude={"format", "documents", "questions", "contents", "prompts", *_APART}
    )
    if study.tokenizer and Path(study.tokenizer).is_absolute():
        settings["tokenizer"] = Path(study.tokenizer).name
    for source in settings["structures"].values():
        del source["path"]
    if study.ablation:
        settings["ablation"]["sweep"]["answerer"] = [model.recipe() for model in study.ablation.sweep.answerer]

    digest_of = cache(file_digest)

    def entries_hash(entries: Iterable[Entry | None]) -> str:
        return _hash(b"".join(map(digest_of, entry.paths)) if entry else b"absent" for entry in entries)

    files = (name for name, source in study.structures.items() if not source.recover)
    models = {"answerer": study.answerer, "judge": study.judge_model}
    models |= {"embedder": study.embedder, "assistant": study.assistant}
    described = {role: model and model.recipe() for role, model in models.items()}
    if "neural" in study.rankers:
        described["reranker"] = _checkpoint(encoders.CROSS_ENCODER)
    if study.embedder.embedded if study.embedder else "neural" in study.rankers:
        described["embedder"] = _checkpoint(encoders.EMBEDDER)
    settings["parsers"] = {name: parser.recipe() for name, parser in study.parsers.items()}
    settings["pipelines"] = {name: pipeline.recipe() for name, pipeline in study.pipelines.items()}
    return {
        "version": version("structlift"),
        "settings": settings | {"limit": limit},
        "models": described,
        "prompts": {name: _hash([study.prompt(name).encode()]) for name in get_args(PromptName)},
        "data": {
            "documents": entries_hash(case.document for case in cases),
            "questions": _hash(orjson.dumps(case.questions) for case in cases),
            "structures": {name: entries_hash(case.structures.get(name) for case in cases) for name in files},
            "contents": {name: entries_hash(case.contents.get(name) for case in cases) for name in study.contents},
        },
    }


def differences(earlier: object, later: object, place: str = "") -> Iterator[str]:
    if isinstance(earlier, Mapping) and isinstance(later, Mapping):
        for key, value in {**earlier, **later}.items():
            if not value and (key in earlier) != (key in later):
                continue  # A setting that one version lacks, and the other leaves off.
            yield from differences(earlier.get(key), later.get(key), f"{place}.{key}" if place else key)
    elif earlier != later:
        yield f"{place}: {orjson.dumps(earlier).decode()} then, {orjson.dumps(later).decode()} now"


def _checkpoint(checkpoint: Checkpoint) -> dict[str, Any]:
    return {"model": checkpoint.name, "revision": checkpoint.revision}


def _hash(pieces: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()[:16]
