"""What to score: from `--gold` and `--pred`, or from a benchmark's own YAML config."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from structlift.errors import InputError, suggest
from structlift.readers.files import File
from structlift.scoring.protocol_names import OMNIDOCBENCH_16
from structlift.scoring.protocols import Method, Protocol, protocol_named

Content = Literal["text", "formula", "table"]

# Our score for each of the benchmarks' elements and metrics.
SCORES: Mapping[str, Mapping[str, str]] = {
    "text_block": {"Edit_dist": "text", "BLEU": "bleu", "METEOR": "meteor"},
    "display_formula": {"Edit_dist": "formula_edit", "CDM": "formula"},
    "table": {"Edit_dist": "table_edit", "TEDS": "table", "TEDS_structure_only": "table_structure"},
    "reading_order": {"Edit_dist": "reading_order"},
    "merged_text_block": {"Edit_dist": "truncated_text"},
    "merged_table": {
        "Edit_dist": "truncated_table_edit",
        "TEDS": "truncated_table",
        "TEDS_structure_only": "truncated_table_structure",
    },
    "text_relation": {"Relation_F1": "text_relation"},
    "table_relation": {"Relation_F1": "table_relation"},
    "head": {"HeadTEDS": "outline"},
    "figure": {"FigureF1": "figure"},
}
_PAGE_ELEMENTS = {"text_block", "display_formula", "table", "reading_order"}
_ELEMENT_OF = {"text": "text_block", "formula": "display_formula", "table": "table"}
_TASKS = ("end2end_eval", "recogition_eval", "recognition_eval")
_V16_KEYS = ("match_workers", "cdm_workers", "teds_workers", "timeout")


@dataclass(frozen=True)
class Recognition:
    """Gold and prediction lie in the same block. Without keys, each block's category chooses them."""

    gold_key: str | None = None
    pred_key: str = "pred"
    content: Content | None = None
    categories: list[str] | str | None = None


@dataclass(frozen=True)
class Task:
    """`metrics` maps a config's elements to its metrics; without a config it is empty and everything is scored.

    `version_is_assumed` where a config would suit two versions of its benchmark.
    """

    gold: Path
    pred: Path | None
    protocol: Protocol
    recognition: Recognition | None = None
    metrics: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    only: Mapping[str, Any] = field(default_factory=dict)
    groups: tuple[Mapping[str, Any], ...] = ()
    page_info: Path | None = None
    version_is_assumed: bool = False

    @property
    def extras(self) -> frozenset[str]:
        """The scores that take long or need a library, and so are computed only when wanted."""
        if not self.metrics:
            return frozenset({"formula", "text_relation", "table_relation"})
        return frozenset(SCORES[element][metric] for element, metrics in self.metrics.items() for metric in metrics)


class _Source(BaseModel):
    data_path: Path | None = None
    data_key: str | None = None
    category_filter: list[str] | str | None = None
    page_info: Path | None = None


class _Dataset(BaseModel):
    model_config = ConfigDict(extra="allow")

    dataset_name: Literal["omnidocbench_single_module_dataset", "md2md_dataset", "end2end_dataset"]
    ground_truth: _Source
    prediction: _Source
    category_type: Content | None = None
    match_method: Method | None = None
    filter: dict[str, Any] | None = None


class _Metrics(BaseModel):
    model_config = ConfigDict(extra="allow")

    metric: list[str]
    group: list[dict[str, Any]] = []


class _Config(BaseModel):
    metrics: list[str] | dict[str, _Metrics | int]
    dataset: _Dataset


def config_tasks(path: Path, protocol: str | None, gold: Path | None = None, pred: Path | None = None) -> list[Task]:
    """Paths are relative to the working folder, as in the benchmarks. `gold` and `pred` replace the config's."""
    try:
        configs = TypeAdapter(dict[str, _Config]).validate_python(File(path).yaml)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(path, first["msg"], ".".join(map(str, first["loc"]))) from None
    for name in configs.keys() - set(_TASKS):
        raise InputError(path, f"unknown task {name!r}. {suggest(name, _TASKS)}")
    if not configs:
        raise InputError(path, "this holds no task")
    return [_task(path, config, protocol, gold, pred) for config in configs.values()]


def _task(path: Path, config: _Config, name: str | None, gold: Path | None, pred: Path | None) -> Task:
    dataset, truth = config.dataset, config.dataset.ground_truth
    if isinstance(listed := config.metrics, list):
        content = dataset.category_type or ("table" if "TEDS" in listed else "formula" if "CDM" in listed else "text")
        elements = {_ELEMENT_OF[content]: _Metrics(metric=listed)}
    else:
        elements = {element: wanted for element, wanted in listed.items() if isinstance(wanted, _Metrics)}
    recognition = None
    if dataset.dataset_name == "omnidocbench_single_module_dataset":
        keys = truth.data_key or "text", dataset.prediction.data_key or "pred"
        recognition = Recognition(*keys, dataset.category_type, truth.category_filter)
    gold, pred = gold or truth.data_path, pred or dataset.prediction.data_path
    if gold is None or (pred is None and recognition is None):
        raise InputError(path, "data_path is missing", "dataset.ground_truth" if gold is None else "dataset.prediction")
    is_markdown = dataset.dataset_name == "md2md_dataset"
    usual = (
        "mpdocbench" if elements.keys() - _PAGE_ELEMENTS else "more" if is_markdown or recognition else "omnidocbench"
    )
    if usual == "omnidocbench" and _has_v16_keys(config, elements.values()):
        usual = OMNIDOCBENCH_16
    method = dataset.match_method or ("simple_match" if is_markdown else "quick_match")
    return Task(
        gold,
        pred,
        replace(protocol_named(name or usual), method=method),
        recognition,
        {element: _known_metrics(path, element, wanted.metric) for element, wanted in elements.items()},
        dataset.filter or {},
        tuple(group for wanted in elements.values() for group in wanted.group),
        truth.page_info,
        version_is_assumed=not name and usual == "omnidocbench",
    )


def _has_v16_keys(config: _Config, elements: Iterable[_Metrics]) -> bool:
    keys = [*config.metrics, *(key for part in (config.dataset, *elements) for key in part.model_extra or ())]
    return any(mark in key for key in keys for mark in _V16_KEYS)


def _known_metrics(path: Path, element: str, metrics: list[str]) -> tuple[str, ...]:
    if element not in SCORES:
        raise InputError(path, f"unknown element {element!r}. {suggest(element, SCORES)}", "metrics")
    # CDM_plain only exports pairs for a machine that has TeX; here they are scored at once.
    found = [metric.removesuffix("_plain") for metric in metrics] + ["TEDS_structure_only"] * ("TEDS" in metrics)
    for metric in found:
        if metric not in SCORES[element]:
            raise InputError(path, f"{element} has no metric {metric!r}. {suggest(metric, SCORES[element])}", "metrics")
    return tuple(dict.fromkeys(found))
