"""Running a study: survey every document first, then search and ask document by document."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from structlift.answering.picking import Picker
from structlift.errors import InputError, StructliftError
from structlift.llm import Model, ModelSettings, encoders, open_model
from structlift.parallel import map_documents
from structlift.remembering import is_remembered
from structlift.retrieval.languages import check_language
from structlift.retrieval.matching import Embed
from structlift.retrieval.packing import render
from structlift.study.ablation import plan_ablation
from structlift.study.asking import answer
from structlift.study.blame import Blamer
from structlift.study.collection import as_collection
from structlift.study.conditions import ALL_HELD, Condition, Parts, plan_conditions
from structlift.study.folder import RunWriter
from structlift.study.inputs import Case, Say
from structlift.study.passes import Key, prepare_packed, preparing_key, search_packed, searching_key
from structlift.study.searching import Searched, open_pipelines, search
from structlift.study.settings import Study
from structlift.study.survey import Findings, Survey

Job = TypeVar("Job")
Done = TypeVar("Done")
# Called with a stage's name, the count done and the total.
Progress = Callable[[str, int, int], None]

# Work is counted in bytes read. A condition adds a share of that, and a row as much as so many bytes.
_CONDITION_SHARE, _BYTES_PER_ROW = 0.1, 200
_NEURAL_WORK = 30
_WORTH_STARTING_WORKERS = 20_000_000


@dataclass(frozen=True)
class Options:
    """How a study is run. None of this changes its result. Offline, nothing is asked of any model.

    `run_id` marks the run's own replies in the cache. A `gated` run decides whether a build passes.
    """

    cache: Path | None = None
    concurrency: int | None = None
    scheduler: str | None = None
    offline: bool = False
    gated: bool = False
    run_id: str = ""
    say: Say = lambda message: None
    progress: Progress = lambda stage, done, total: None


class Runner:
    def __init__(self, study: Study, cases: Sequence[Case], options: Options) -> None:
        self._study, self._cases, self._options = study, cases, options
        self._stack = ExitStack()
        self._needs: dict[str, str] = {}
        self._keys: list[Key] = []
        self.models: dict[str, Model] = {}
        check_language(study.language)
        # Which parts a structure has is known only after the survey, so it prepares for any.
        possible = (ALL_HELD, ALL_HELD - {"text"})
        self.conditions = [c for parts in possible for c in self._plan(dict.fromkeys(study.structures, parts))]
        self._require_models()
        self._pipelines = None if options.offline else open_pipelines(study, cases, options.say)
        self._spread = len(cases) > 1 and self._work() > _WORTH_STARTING_WORKERS

    def __enter__(self) -> Self:
        # Prepared documents wait on disk between the passes, so that memory follows the largest one.
        self._spool = self._stack.enter_context(tempfile.TemporaryFile())
        return self

    def __exit__(self, *failure: object) -> None:
        self._stack.__exit__(*failure)  # type: ignore[arg-type]

    def model(self, settings: ModelSettings) -> Model:
        """Roles with the same settings share one client, and so one limit on concurrency."""
        key = settings.model_dump_json()
        if key not in self.models:
            if self._options.concurrency:
                settings = settings.model_copy(update={"concurrency": self._options.concurrency})
            opened = open_model(settings, self._options.cache, run=self._options.run_id, gated=self._options.gated)
            self.models[key] = self._stack.enter_context(opened)
        return self.models[key]

    def survey(self, keep: Callable[[Findings], None] = lambda findings: None) -> None:
        """Read and anchor everything, and say what was found, before any question is asked."""
        study, survey, model = self._study, Survey(), None
        if self._recovers_by_model and study.helper_model and not self._options.offline:
            model = self.model(study.helper_model)
        # A pipeline's objects stay in this process, and may not pickle.
        work = partial(prepare_packed, study.model_copy(update={"pipelines": {}}), self.conditions, model)
        keys, readable = [preparing_key(study, self.conditions, case) for case in self._cases], []
        results = self._map(work, self._cases, keys, here=model is not None)
        for case, key, found in zip(self._cases, keys, results, strict=True):
            if isinstance(found, InputError):
                self._options.say(f"Skipping {case.document.id} and its {len(case.questions):,} questions: {found}")
                continue
            pickle.dump(found[0], self._spool)
            readable.append(case)
            self._keys.append(key)
            survey.add(found[1])
            keep(found[1])
            self._needs |= found[1].needs
            self._options.progress("Reading", survey.documents, len(self._cases))
        self._cases = readable
        if not self.question_count:
            raise InputError(study.documents, "no document with a question can be read")
        for line in survey.lines():
            self._options.say(line)
        self.conditions = self._plan({name: totals.parts for name, totals in survey.structures.items()})

    def searched(self) -> Iterator[Searched]:
        study, is_online = self._study, not self._options.offline
        embed: Embed | None = None
        if study.embedder and self._embeds and is_online:
            embed = encoders.embed if study.embedder.embedded else self.model(study.embedder).embed
        picker = None
        if study.helper_model and self._picks and is_online:
            picker = Picker(self.model(study.helper_model), study.prompt("pick_sections"))
        search_one = partial(search, study, self.conditions, embed=embed, picker=picker, pipelines=self._pipelines)
        self._spool.seek(0)
        packed = (pickle.load(self._spool) for _ in self._cases)
        if study.scope == "collection":
            return iter([search_one(as_collection(map(pickle.loads, packed)))])
        stays_here = bool(self._embeds_at_endpoint or picker or study.pipelines)
        keys = [
            searching_key(study, self.conditions, key) if is_online and not stays_here else None for key in self._keys
        ]
        return self._map(partial(search_packed, search_one), packed, keys, here=stays_here)

    def write(self, writer: RunWriter) -> None:
        def stored(documents: Iterator[Searched]) -> Iterator[Searched]:
            for searched in documents:
                writer.add_texts(searched.doc, searched.texts)
                yield searched

        self.survey(writer.add_findings)
        blamer = Blamer(self.conditions)
        stage, total = "Answering" if self._study.answerer else "Searching", self.question_count
        self._options.progress(stage, 0, total)
        answered = answer(self._study, self.conditions, stored(self.searched()), self.model)
        for done, (searched, rows) in enumerate(answered, 1):
            blamer.assign(rows)
            for row in rows:
                row.need = self._needs.get(row.id, "")
                writer.add_row(row, render(searched.texts[row.text], row.context))
            self._options.progress(stage, done, total)
        for notice in dict.fromkeys(notice for model in self.models.values() for notice in model.notices):
            self._options.say(notice)

    @property
    def question_count(self) -> int:
        return len({question.id for case in self._cases for question in case.questions})

    @property
    def preparing_requests(self) -> list[str]:
        """The kinds of request that come before the answers."""
        unparsed = any(parsed.seconds is None for case in self._cases for parsed in case.parsed.values())
        needs = {
            "llm recovery": self._recovers_by_model,
            "embeddings": self._embeds_at_endpoint,
            "picking sections": self._picks,
            "the exact prompts of parsers that have not run yet": unparsed,
        }
        return [kind for kind, needed in needs.items() if needed]

    @property
    def _recovers_by_model(self) -> bool:
        return any(source.recover == "llm" for source in self._study.structures.values())

    @property
    def _embeds(self) -> bool:
        return bool({"dense", "hybrid"} & self._study.rankers)

    @property
    def _embeds_at_endpoint(self) -> bool:
        return self._embeds and self._study.embedder is not None and not self._study.embedder.embedded

    @property
    def _picks(self) -> bool:
        return any(condition.mode == "pick" for condition in self.conditions)

    def _work(self) -> float:
        size = sum({entry.paths: entry.size for case in self._cases for entry in case.entries}.values())
        conditions = len({condition.name for condition in self.conditions})
        size *= 1 if self._study.rankers == {"bm25"} else _NEURAL_WORK
        return size + conditions * (size * _CONDITION_SHARE + self.question_count * _BYTES_PER_ROW)

    def _plan(self, parts: Parts) -> list[Condition]:
        return (plan_ablation if self._study.ablation else plan_conditions)(self._study, parts)

    def _require_models(self) -> None:
        study, endpoint = self._study, "{endpoint: URL, model: NAME}"
        if (self._recovers_by_model or self._picks) and study.helper_model is None:
            raise StructliftError(f"`recover: llm` and `pick:` need an endpoint: set `assistant: {endpoint}`.")
        if self._embeds and study.embedder is None:
            raise StructliftError(f"Dense and hybrid ranking need `embedder: embedded` or `embedder: {endpoint}`.")
        if study.judge and study.judge.embedded:
            raise StructliftError(f"The embedded model cannot judge: set `judge: {endpoint}`.")

    def _map(
        self, work: Callable[[tuple[Job, Key]], Done], inputs: Iterable[Job], keys: Sequence[Key], here: bool
    ) -> Iterator[Done]:
        """Work that asks a model stays in this process, which holds the cache and the limit on concurrency."""
        jobs = zip(inputs, keys, strict=True)
        if here:
            return map(work, jobs)
        spread = self._spread and not all(key and is_remembered(key) for key in keys)
        return map_documents(work, jobs, spread=spread, scheduler=self._options.scheduler)
