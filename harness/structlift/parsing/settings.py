"""One entry under a study file's `parsers`."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, PrivateAttr, ValidationInfo, field_validator, model_validator

from structlift.errors import suggest
from structlift.parsing.adapters import ADAPTERS
from structlift.typed_settings import Place, Settings

INPUT, OUTPUT = "{input}", "{output}"


class ParserSettings(Settings):
    """Output that exists already (`path`), a built-in adapter (`run`), or a `command`.

    `timeout` is in seconds for one document. A new `version` has every document parsed again.
    """

    path: Place | None = None
    run: str | None = None
    command: tuple[str, ...] = Field((), repr=False)
    version: str = ""
    price_per_page: float | None = Field(None, ge=0, allow_inf_nan=False)
    timeout: float = Field(1800.0, gt=0, le=1_000_000)
    concurrency: int | None = Field(None, ge=1, le=256)
    _folder: Path = PrivateAttr(Path())

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str | Path) else value

    @field_validator("run")
    @classmethod
    def _known_adapter(cls, typed: str | None) -> str | None:
        name = typed and typed.lower().replace("_", "-")
        if name is not None and name not in ADAPTERS:
            raise ValueError(f"{typed!r} is not a built-in adapter. {suggest(name, ADAPTERS)}")
        return name

    @field_validator("command", mode="before")
    @classmethod
    def _as_words(cls, typed: Any) -> Any:
        if isinstance(typed, str):
            raise ValueError(f'give a list of words, such as [my-parser, "{INPUT}", -o, "{OUTPUT}"]')
        if not isinstance(typed, list | tuple):
            return typed
        # YAML takes {input}, typed without quotes, for a mapping.
        unquoted = {INPUT: {"input": None}, OUTPUT: {"output": None}}
        return [next((name for name, mapping in unquoted.items() if word == mapping), word) for word in typed]

    @model_validator(mode="after")
    def _one_origin(self, info: ValidationInfo) -> Self:
        if sum(map(bool, (self.path, self.run, self.command))) != 1:
            raise ValueError("give one of `path`, `run` and `command`")
        if self.command and not any(INPUT in word for word in self.command):
            raise ValueError(f"the command must contain {INPUT}, which stands for the file to parse")
        if info.context:
            self._folder = info.context["folder"].resolve()
        return self

    @property
    def folder(self) -> Path:
        """Where a command runs: beside the study file."""
        return self._folder.resolve()

    @property
    def names_code(self) -> bool:
        return bool(self.command)

    def recipe(self) -> dict[str, Any]:
        """What decides the output, fit to be published: a command's arguments may hold paths and keys."""
        from structlift.parsing.program import identity

        priced = {} if self.price_per_page is None else {"price_per_page": self.price_per_page}
        return {**({} if self.path else identity(self)), **priced}
