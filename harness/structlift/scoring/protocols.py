"""A protocol is a small value: how texts are cleaned and matched, and how scores are combined."""

from dataclasses import dataclass
from typing import Literal

from structlift.scoring.protocol_names import OMNIDOCBENCH_16, is_strict

Method = Literal["quick_match", "simple_match", "no_split"]
# The mean of documents; the mean over all samples by their weight (length, pages); the plain mean of samples.
Mean = Literal["by_document", "pooled", "by_sample"]


@dataclass(frozen=True)
class Protocol:
    """Texts closer than `anchor` are the same text. `overall` names the scores that Overall is the mean of.

    `version` names the rules: a benchmark's release, or else its evaluator's commit.
    """

    name: str
    version: str
    edit_mean: Mean = "by_document"
    other_mean: Mean = "by_document"
    overall: tuple[str, ...] = ()
    method: Method = "quick_match"
    anchor: float = 0.25
    multipage: bool = False

    @property
    def is_strict(self) -> bool:
        return self.name == "strict"

    @property
    def is_v16(self) -> bool:
        return self.name == OMNIDOCBENCH_16

    def mean_of(self, score: str) -> Mean:
        is_edit = score.endswith(("text", "code", "catalog", "reading_order", "_edit"))
        return self.edit_mean if is_edit else self.other_mean


_PROTOCOLS = (
    Protocol("strict", "strict v2"),
    Protocol(
        "more",
        "MORE f05c768",
        "by_sample",
        "by_sample",
        ("text", "code", "catalog", "reading_order", "formula", "table"),
    ),
    Protocol("omnidocbench", "OmniDocBench v1.5", overall=("text", "formula", "table")),
    Protocol(OMNIDOCBENCH_16, "OmniDocBench v1.6", overall=("text", "formula", "table")),
    Protocol(
        "mpdocbench",
        "MPDocBench f1281ae",
        other_mean="by_sample",
        overall=("text", "truncated_text", "formula", "table", "truncated_table", "figure", "reading_order", "outline"),
        anchor=0.1,
        multipage=True,
    ),
)


def protocol_named(name: str) -> Protocol:
    is_strict(name)
    return next(protocol for protocol in _PROTOCOLS if protocol.name == name)
