"""Settings as people type them: any letter case, one value or a list, paths beside their file."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator


def beside_the_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context["folder"] if info.context else Path()
    expanded = os.path.expandvars(path).replace("\\", "/")
    place = (folder / Path(expanded).expanduser()).resolve()
    if (unset := re.match(r"\$\{?(\w+)", expanded)) and not place.exists():
        raise ValueError(f"the environment variable {unset[1]} is not set")
    return place


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Item = TypeVar("Item")
OneOrMore = Annotated[tuple[Item, ...], BeforeValidator(_listed)]
AnyCase = Annotated[Item, BeforeValidator(_lower)]
Place = Annotated[Path, AfterValidator(beside_the_file)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, value: Any) -> Any:
        """Letter case does not matter in a setting's name, and a blank setting has its default."""
        if not isinstance(value, Mapping):
            return value
        if len(set(map(_lower, value))) < len(value):
            raise ValueError("a setting is given twice, in different letter case")
        return {_lower(name): setting for name, setting in value.items() if setting is not None}
