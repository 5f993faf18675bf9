"""One entry of a study's `pipelines`. Checking it never imports the code that it names."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, PrivateAttr, ValidationInfo, model_validator

from structlift.pipelines.fingerprints import of_code, of_data
from structlift.typed_settings import Settings, beside_the_file

_DATA, _CODE = ("contexts", "chunks"), ("chunker", "retriever", "reranker")
_ALTERNATIVES = (("chunks", "chunker"), ("contexts", "chunks"), ("contexts", "chunker"), ("contexts", "retriever"))


def _file_or_data(value: Any, info: ValidationInfo) -> Any:
    if isinstance(value, str | Path):
        return beside_the_file(Path(value), info)
    if not isinstance(value, dict | list | tuple):
        raise ValueError("give the path of a file")
    return value


def _name_or_object(value: Any) -> Any:
    if not isinstance(value, str | Path | dict | list | int | float):
        return value
    if not (named := re.fullmatch(r"\s*(\w+(?:\.\w+)*?)(?:\.py)?\s*:\s*(\w+(?:\.\w+)*)\s*", str(value))):
        raise ValueError('write "module:name" in quotes, such as "my_rag:search" for `search` in my_rag.py')
    return f"{named[1]}:{named[2]}"


Data = Annotated[Any, AfterValidator(_file_or_data)]
Code = Annotated[Any, AfterValidator(_name_or_object)]


class PipelineSettings(Settings):
    """In Python, the data and the objects may be passed in place of their names."""

    contexts: Data = None
    chunks: Data = None
    chunker: Code = None
    retriever: Code = None
    reranker: Code = None
    _folder: Path = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._folder = Path(context["folder"] if context else "").resolve()

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if not self._given(*_DATA, *_CODE):
            raise ValueError("give `contexts`, `chunks`, `chunker`, `retriever` or `reranker`")
        for first, second in _ALTERNATIVES:
            if len(self._given(first, second)) == 2:
                raise ValueError(f"give `{first}` or `{second}`, but not both")
        return self

    @property
    def folder(self) -> Path:
        """The study file's folder, where modules are looked for first."""
        return self._folder

    @property
    def names_code(self) -> bool:
        return any(isinstance(part, str) for part in self._given(*_CODE).values())

    def recipe(self) -> dict[str, str]:
        """Files and code are known by their content, so the recipe holds no path."""
        data = {key: of_data(part) for key, part in self._given(*_DATA).items()}
        return data | {key: of_code(part, self._folder) for key, part in self._given(*_CODE).items()}

    def _given(self, *keys: str) -> dict[str, Any]:
        return {key: part for key in keys if (part := getattr(self, key)) is not None}
