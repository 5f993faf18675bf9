"""One document's text, with every structure of the study laid over it."""

from collections.abc import Iterator

from structlift.authoring.review.disputes import DISPUTES, best_source
from structlift.authoring.review.placing import Item, Placer
from structlift.authoring.review.workspace import Workspace, version_of
from structlift.model import Structure
from structlift.model.structure import Part
from structlift.recovery.anchoring import Anchoring
from structlift.recovery.rules import recover_by_rules
from structlift.study.workbench import Workbench


class Sources:
    def __init__(self, workspace: Workspace, doc: str) -> None:
        self._study, self._own = workspace.study, workspace.own
        bench = Workbench(workspace.study, workspace.cases[doc])
        self.document = bench.text()
        self.version = version_of(self.document.text.encode(errors="replace"))
        self.placer = Placer(self.document)
        self.placed: dict[str, Item] = {
            name: self.placer.structure(structure, anchoring)
            | {"origin": "model" if structure.labelled_by == "model" else "parser"}
            for name, structure, anchoring in self._structures(bench)
        }

    def disputes(self) -> dict[Part, list[int]]:
        return {part: find(self._part(part)) for part, find in DISPUTES.items()}

    def best(self, part: Part) -> str | None:
        """The one to start from: the study's reference, or else the one that agrees most with the others."""
        study, own, sources = self._study, self._own, self._part(part)
        fallback = study.structures[own].start if own else None
        reference = fallback if study.reference == own and own else study.reference
        return reference if reference and sources.get(reference) else best_source(sources, part, fallback)

    def _part(self, part: Part) -> dict[str, list[Item]]:
        return {name: source[part] for name, source in self.placed.items()}

    def _structures(self, bench: Workbench) -> Iterator[tuple[str, Structure, Anchoring]]:
        """A review asks no model, so it leaves out what only a model can recover."""
        given = self._study.structures
        for name, source in given.items():
            if name != self._own and source.recover != "llm" and (structure := bench.structure(name)):
                yield name, structure, bench.anchoring(name)
        if "rules" not in given and not any(source.recover == "rules" for source in given.values()):
            overlay = recover_by_rules(self.document)
            yield "rules", self.document.describe(overlay), Anchoring(overlay)
