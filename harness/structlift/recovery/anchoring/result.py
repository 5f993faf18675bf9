"""What anchoring gives."""

from dataclasses import dataclass
from typing import Literal

from structlift.model import Overlay


@dataclass(frozen=True, slots=True)
class Unanchored:
    """A part of a structure that the text does not hold. `page` is the structure's own."""

    part: Literal["heading", "object", "caption", "note", "source", "continuation"]
    text: str
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Anchoring:
    overlay: Overlay
    unanchored: tuple[Unanchored, ...] = ()
