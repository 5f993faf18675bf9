"""The result files of the benchmarks' evaluators, which users' notebooks read. Edit distances are distances here."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from structlift.scoring.collection.tally import ALL, FAILURE, GROUP, DocumentTallies, Tally, by_tag, mean
from structlift.scoring.collection.task import SCORES, Task
from structlift.scoring.protocols import Mean

_EDIT = "Edit_dist"
_EDIT_MEANS: dict[str, Mean] = {"ALL_page_avg": "by_document", "edit_whole": "pooled", "edit_sample_avg": "by_sample"}


def metric_files(task: Task, documents: Sequence[DocumentTallies]) -> dict[str, Any]:
    if not task.metrics:
        return {}
    has_pages = task.gold.is_file() or task.page_info is not None
    results = {element: _element(element, task.metrics[element], documents, has_pages) for element in task.metrics}
    if task.recognition or task.pred is None:
        return {f"{task.gold.name.partition('.')[0]}_metric_result.json": next(iter(results.values()))}
    if task.protocol.is_v16:
        results["match_debug"] = {}
    return {f"{task.pred.name}_{task.protocol.method}_metric_result.json": results}


def _element(element: str, metrics: Sequence[str], documents: Sequence[DocumentTallies], has_pages: bool) -> Any:
    result: dict[str, dict[str, Any]] = {"all": {}, "group": {}, "page": {}}
    counts: dict[str, int] = {}
    for metric in metrics:
        score = SCORES[element][metric]
        tagged = by_tag(documents, score)
        whole = tagged.pop(ALL, [])
        if metric == _EDIT:
            means = {name: _value(metric, whole, how) for name, how in _EDIT_MEANS.items() if whole}
            result["all"][metric] = means or {"ALL_page_avg": "NaN"}
        else:
            groups = {name: tallies for (kind, name), tallies in tagged.items() if kind == GROUP}
            result["all"][metric] = {
                n: _value(metric, t, "by_sample") for n, t in ({"all": whole} | groups).items() if t
            }
        if not has_pages:
            continue
        for (attribute, value), tallies in sorted(tagged.items()):
            if attribute not in (FAILURE, GROUP):
                result["group"].setdefault(metric, {})[f"{attribute}: {value}"] = _value(metric, tallies, "by_sample")
                counts[f"{attribute}: {value}"] = sum(tally.samples for tally in tallies)
        if pages := _by_page_attribute(documents, score):
            result["page"][metric] = {name: _value(metric, pages[name], "by_document") for name in sorted(pages)}
    if has_pages:
        result["group"]["sample_count"] = counts
    return result


def _value(metric: str, tallies: Sequence[Tally], how: Mean) -> float:
    return 1 - mean(tallies, how) if metric == _EDIT else mean(tallies, how)


def _by_page_attribute(documents: Sequence[DocumentTallies], score: str) -> dict[str, list[Tally]]:
    found = defaultdict(list)
    for document in documents:
        names = ["ALL"]
        for key, value in document.attributes.items():
            names += (
                [str(i) for i in value if "table" not in str(i)] if isinstance(value, list) else [f"{key}: {value}"]
            )
        for name in names if score in document.tallies else ():
            found[name].append(document.tallies[score][ALL])
    return found
