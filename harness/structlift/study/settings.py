"""The study file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from structlift.errors import StructliftError, suggest
from structlift.llm import ModelSettings, load_prompt
from structlift.model import LabelledBy
from structlift.parsing.settings import ParserSettings
from structlift.pipelines.settings import PipelineSettings
from structlift.readers.files import File
from structlift.recovery.damage import DamageKind
from structlift.retrieval.ranking import retriever_named
from structlift.typed_settings import AnyCase, OneOrMore, Place, Settings, beside_the_file
from structlift.validation import validate

# The structure, and the folder, that holds a review's corrections.
VERIFIED = "verified"

PromptName = Literal[
    "answer",
    "closed_book",
    "judge",
    "pick_sections",
    "recover_outline",
    "recover_links",
    "draft_lookup",
    "draft_section",
    "draft_link",
]


def _plain_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise ValueError(f"the name {name!r} may hold only letters, digits, dots, hyphens and underscores")
    return name


def _known_ranker(name: str) -> str:
    try:
        retriever_named(name)
    except StructliftError as error:
        raise ValueError(error) from None
    return name


def _colon_kept(value: Any) -> Any:
    """YAML takes `toc: name`, typed with a space, for a mapping."""
    return ":".join(map(str, *value.items())) if isinstance(value, Mapping) and len(value) == 1 else value


Name = Annotated[str, AfterValidator(_plain_name)]
Ranker = Annotated[str, AfterValidator(_known_ranker)]
Tokens = Annotated[int, Field(ge=16, le=10_000_000)]


class Source(Settings):
    """Where a structure comes from. With `path`, `from` fills in the documents that have no file there.

    That of a parser which the study runs has neither `path` nor `recover`.
    """

    path: Place | None = None
    recover: AnyCase[Literal["rules", "llm"]] | None = None
    start: str | None = Field(None, alias="from")
    labelled_by: AnyCase[LabelledBy] | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str | Path) else value

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.path is None) == (self.recover is None):
            raise ValueError("give either `path` or `recover`")
        if self.recover and self.labelled_by in {"people", "author"}:
            raise ValueError(f"a recovered structure is not labelled by {self.labelled_by}")
        return self


class Damage(Settings):
    structure: str | None = None
    kinds: OneOrMore[AnyCase[DamageKind]] = get_args(DamageKind)
    rates: OneOrMore[Annotated[float, Field(gt=0, le=1)]] = (0.25, 0.5, 1.0)


class Sweep(Settings):
    budget: OneOrMore[Tokens] = ()
    passage_size: OneOrMore[Tokens] = ()
    ranker: OneOrMore[AnyCase[Ranker]] = ()
    answerer: OneOrMore[ModelSettings] = ()


class Ablation(Settings):
    damage: Damage | None = None
    repair: OneOrMore[str] = ()
    sweep: Sweep = Sweep()


class Study(Settings):
    format: Literal[1] = 1
    documents: Place
    questions: Place
    structures: dict[Name, Source] = {}
    parsers: dict[Name, ParserSettings] = {}
    pipelines: dict[Name, PipelineSettings] = {}
    reference: str | None = None
    contents: dict[Name, Place] = {}
    conditions: OneOrMore[Annotated[str, BeforeValidator(_colon_kept)]] = ()

    budget: Tokens = 1024
    passage_size: Tokens = 128
    overlap: Annotated[int, Field(ge=0)] = 0
    tokenizer: str | None = None
    language: AnyCase[str] = "auto"
    ranker: AnyCase[Ranker] = "bm25"
    scope: AnyCase[Literal["document", "collection"]] = "document"

    answerer: ModelSettings | None = ModelSettings()
    judge: ModelSettings | None = None  # Left out, it is the study's endpoint.
    embedder: ModelSettings | None = None
    assistant: ModelSettings | None = None
    prompts: dict[PromptName, Place] = {}

    seed: int = 0
    verified_only: bool = False
    skip_unusable_questions: bool = False
    ablation: Ablation | None = None

    @field_validator("answerer", "judge", "embedder", mode="before")
    @classmethod
    def _named_model(cls, value: Any) -> Any:
        if isinstance(value, str) and value.lower() not in {"none", "embedded"}:
            raise ValueError("write `embedded`, `none`, or {endpoint: URL, model: NAME}")
        return {"none": None, "embedded": ModelSettings()}[value.lower()] if isinstance(value, str) else value

    @field_validator("tokenizer")
    @classmethod
    def _tokenizer_file(cls, name: str, info: ValidationInfo) -> str:
        return str(beside_the_file(Path(name), info)) if name.endswith(".json") else name

    @model_validator(mode="after")
    def _parsers_give_structures(self) -> Self:
        for name, parser in self.parsers.items():
            source = Source.model_construct(path=parser.path)
            if self.structures.setdefault(name, source) != source:
                raise ValueError(f"{name!r} is under both `parsers` and `structures`; `parsers` is enough")
        return self

    @model_validator(mode="after")
    def _overlap_fits(self) -> Self:
        if self.overlap >= self.passage_size:
            raise ValueError("`overlap` must be less than `passage_size`")
        return self

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        ablation = self.ablation or Ablation()
        for name in (self.reference, (ablation.damage or Damage()).structure, *ablation.repair):
            if name is not None and name not in self.structures:
                raise ValueError(f"{name!r} is not one of `structures`. {suggest(name, self.structures)}")
        for name, source in self.structures.items():
            known = {*self.structures, *(self.contents if source.recover else ())}
            if source.start is not None and source.start not in known:
                raise ValueError(f"`from: {source.start}` names no source. {suggest(source.start, known)}")
            passed, start = {name}, source.start
            while start in self.structures:
                if start in passed:
                    raise ValueError(f"the `from` settings of {name!r} go round in a circle")
                passed.add(start)
                start = self.structures[start].start
        return self

    @property
    def helper_model(self) -> ModelSettings | None:
        """The model that recovers structure, picks sections and drafts questions. It must be at an endpoint."""
        chosen = self.assistant or self.answerer
        return None if chosen is None or chosen.embedded else chosen

    @property
    def judge_model(self) -> ModelSettings | None:
        """The model that decides where the grading rules are unsure."""
        if self.answerer is None:
            return None
        return self.judge if "judge" in self.model_fields_set else self.helper_model

    @property
    def rankers(self) -> set[str]:
        return {self.ranker, *(self.ablation.sweep.ranker if self.ablation else ())}

    def refuse_code(self) -> None:
        """A study file is data, and may have come from anywhere."""
        named = [f"parsers.{name}" for name, parser in self.parsers.items() if parser.names_code]
        named += [f"pipelines.{name}" for name, pipeline in self.pipelines.items() if pipeline.names_code]
        if named:
            raise StructliftError(f"This study runs code ({', '.join(named)}). If you trust it, pass --allow-code.")

    def prompt(self, name: PromptName) -> str:
        return load_prompt(name, self.prompts.get(name))

    def replaced_prompts(self) -> dict[str, str]:
        return {name: self.prompt(name) for name in self.prompts}

    def answered_by(self, answerer: str | None, endpoint: str | None, model: str | None) -> Self:
        """This study with the command line's choice of answerer."""
        if answerer is None and endpoint is None and model is None:
            return self
        if answerer is not None:
            if endpoint or model:
                raise StructliftError("Give --answerer, or --endpoint and --model, but not both.")
            if answerer not in {"none", "embedded"}:
                raise StructliftError(f"--answerer cannot be {answerer!r}. {suggest(answerer, ('none', 'embedded'))}")
            return self.model_copy(update={"answerer": ModelSettings() if answerer == "embedded" else None})
        kept = self.answerer.model_dump(exclude_unset=True) if self.answerer else {}
        if (
            endpoint
            and self.answerer
            and ModelSettings(endpoint=endpoint, model="m").endpoint != self.answerer.endpoint
        ):
            kept.pop("api_key_env", None)  # The key was meant for another server.
        given = {key: value for key, value in {"endpoint": endpoint, "model": model}.items() if value}
        return self.model_copy(update={"answerer": validate(ModelSettings, kept | given, "--endpoint and --model")})


def load_study(path: Path) -> Study:
    return validate(Study, File(path).yaml, path, context={"folder": path.parent})
