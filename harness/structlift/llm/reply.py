"""What a model is asked, what comes back, and the running totals."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "cut_off", "empty", "refused", "overflow", "prompt_shortened", "unsupported_text", "failed"]


@dataclass(frozen=True, slots=True)
class Request:
    """`structured` says that the reply must be JSON."""

    prompt: str
    max_tokens: int
    structured: bool
    body: bytes


@dataclass(frozen=True, slots=True)
class Reply:
    """Only a reply that is `ok` may be graded. For any other, `detail` says what happened and what to do.

    Token counts are the server's own, and 0 where it gave none.
    """

    text: str = ""
    status: Status = "ok"
    detail: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached: bool = False

    @property
    def ok(self) -> bool:
        return self.status == "ok"


@dataclass(slots=True)
class Usage:
    """`requests` leaves out retries. Tokens are those of new requests: a cache hit costs none."""

    requests: int = 0
    retries: int = 0
    cache_hits: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
