"""A document's outline and links, recovered by a language model that chooses among numbered candidates."""

from collections.abc import Mapping

from structlift.llm import Model, load_prompt
from structlift.model import Document, Overlay
from structlift.recovery.by_model.asking import RecoveryError
from structlift.recovery.by_model.links import ask_for_links
from structlift.recovery.by_model.outline import ask_for_outline
from structlift.recovery.joins import find_joins
from structlift.recovery.links import Layout

__all__ = ["RecoveryError", "recover_by_model"]


def recover_by_model(document: Document, model: Model, prompts: Mapping[str, str] | None = None) -> Overlay:
    """`prompts` may hold templates that replace `recover_outline` and `recover_links`. Joins are found by rule."""
    outline_prompt, links_prompt = (
        (prompts or {}).get(name) or load_prompt(name) for name in ("recover_outline", "recover_links")
    )
    layout = Layout(document)
    # The windows of links are independent, and are answered while those of the outline wait for each other.
    pending_links = ask_for_links(layout, model, links_prompt)
    sections = ask_for_outline(layout, model, outline_prompt)
    relations = tuple(pending_links)
    return Overlay(sections, relations, find_joins(layout, sections, relations))
