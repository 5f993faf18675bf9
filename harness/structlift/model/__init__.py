"""The nouns: frozen, typed, no I/O."""

from structlift.model.builder import DocumentBuilder
from structlift.model.document import Block, Document, Kind, Style
from structlift.model.geometry import Box, Span, around, iou
from structlift.model.overlay import Overlay, Relation, Section
from structlift.model.question import UNANSWERABLE, Question
from structlift.model.structure import (
    ROLES,
    Continuation,
    Heading,
    LabelledBy,
    Link,
    ObjectKind,
    Role,
    Structure,
    parents,
)

__all__ = [
    "ROLES",
    "UNANSWERABLE",
    "Block",
    "Box",
    "Continuation",
    "Document",
    "DocumentBuilder",
    "Heading",
    "Kind",
    "LabelledBy",
    "Link",
    "ObjectKind",
    "Overlay",
    "Question",
    "Relation",
    "Role",
    "Section",
    "Span",
    "Structure",
    "Style",
    "around",
    "iou",
    "parents",
]
