"""What a model is asked, what comes back, and the running totals."""

from dataclasses import dataclass
from typing import Literal

import orjson

Status = Literal["ok", "cut_off", "empty", "refused", "overflow", "prompt_shortened", "unsupported_text", "failed"]
Ending = Literal["", "after_thoughts", "at_cap"]
# These depend on the moment or on how the server was started, so the next run asks again.
PASSING = ("failed", "overflow", "prompt_shortened")
_STORED = ("text", "status", "detail", "prompt_tokens", "completion_tokens", "ending", "screened", "weights")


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

    Token counts are the server's own, and 0 where it gave none. `ending` is `after_thoughts` for text that follows a
    thought which the chat template opened, and `at_cap` for text that reached the cap with no sign of a thought's end.
    `screened` says that the reply has been set beside others of its run. `weights` is what the server
    says of the model that it has loaded, if anything.
    """

    text: str = ""
    status: Status = "ok"
    detail: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached: bool = False
    ending: Ending = ""
    screened: bool = False
    weights: str = ""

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


def pack(reply: Reply) -> bytes:
    return orjson.dumps({name: getattr(reply, name) for name in _STORED})


def unpack(stored: bytes, request: Request) -> Reply:
    fields = orjson.loads(stored)
    # Format 1 did not record how a reply ended.
    fields.setdefault("ending", "at_cap" if fields["completion_tokens"] >= request.max_tokens else "")
    return Reply(**fields, cached=True)
