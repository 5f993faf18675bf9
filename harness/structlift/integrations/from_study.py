"""The index of one of a study's conditions."""

from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from structlift.errors import StructliftError
from structlift.llm import Model, open_model
from structlift.model import Overlay
from structlift.parsing import parse_documents
from structlift.retrieval.index import Index
from structlift.retrieval.index_file import IndexSettings
from structlift.retrieval.sources import Location, Source
from structlift.study.conditions import ALL_HELD, Condition, parse_condition
from structlift.study.inputs import Case, find_cases, with_parsed
from structlift.study.settings import Study, load_study
from structlift.study.workbench import Workbench
from structlift.validation import validate


def index_from_study(
    study: Location | Mapping[str, Any], condition: str, *, allow_code: bool = False, cache: Location | None = None
) -> Index:
    """All the study's documents, with the text, structure and settings of `condition`, such as `parser:mineru`."""
    settings = validate(Study, study, "the study") if isinstance(study, Mapping) else load_study(Path(study))
    chosen = parse_condition(condition.replace(" ", ""), settings, dict.fromkeys(settings.structures, ALL_HELD))
    if chosen.mode != "search" or chosen.is_control:
        kinds = "`fixed`, `toc`, `relations` or `parser`"
        raise StructliftError(f"An index cannot be made of {condition!r}. Choose a {kinds} condition.")
    used = _sources_used(settings, chosen)
    parsers = {name: parser for name, parser in settings.parsers.items() if name in used}
    settings = settings.model_copy(update={"parsers": parsers, "pipelines": {}})
    if not (allow_code or isinstance(study, Mapping)):
        settings.refuse_code()
    cases = with_parsed(settings, list(find_cases(settings).values()), parse_documents)
    by_model = any(source.recover == "llm" for name, source in settings.structures.items() if name in used)
    helper = settings.helper_model if by_model else None
    if by_model and helper is None:
        raise StructliftError("`recover: llm` needs an endpoint: set `assistant: {endpoint: URL, model: NAME}`.")
    with open_model(helper, Path(cache) if cache else None) if helper else nullcontext() as model:
        sources = list(map(partial(_source, settings, chosen, model), cases))
    search = (settings.budget, settings.passage_size, settings.ranker, settings.tokenizer, settings.language)
    return Index.of(IndexSettings(settings.scope == "collection", *search, None), sources, settings.embedder)


def _sources_used(study: Study, condition: Condition) -> set[str]:
    """Only these parsers are run."""
    used = set()
    for name in (condition.outline, condition.links, condition.text):
        while isinstance(name, str):
            used.add(name)
            name = study.structures[name].start if name in study.structures else None
    return used


def _source(study: Study, condition: Condition, model: Model | None, case: Case) -> Source:
    bench = Workbench(study, case, model)
    outline, links = (
        bench.overlay(key, condition.text) if key else Overlay() for key in (condition.outline, condition.links)
    )
    # In a study such a document counts against the parser; an index would lack it unnoticed.
    if failures := [*bench.failures.values(), *(parsed.failure for parsed in case.parsed.values() if parsed.failure)]:
        raise StructliftError(f"{case.document.id} cannot be indexed under {condition.name}: {failures[0]}")
    overlay = outline.with_links_of(links)
    return Source.of(case.document.id, bench.text(condition.text), overlay)
