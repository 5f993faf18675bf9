"""Finding a structure's parts, and quotations, in any text of the same document."""

from structlift.recovery.anchoring.locator import Located, Locator
from structlift.recovery.anchoring.result import Anchoring, Unanchored
from structlift.recovery.anchoring.structure import anchor

__all__ = ["Anchoring", "Located", "Locator", "Unanchored", "anchor"]
