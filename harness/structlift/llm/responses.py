"""What a server's response means: a reply, a reason to try again, or a reason to stop."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import orjson

from structlift.errors import StructliftError
from structlift.llm.addresses import Credentials
from structlift.llm.reply import Reply, Request, Status
from structlift.llm.settings import ModelSettings
from structlift.llm.shortening import was_shortened

_LONGEST_WAIT_SECONDS = 600
_NO_QUOTA = re.compile(r"insufficient_quota|billing_(hard_limit|not_active)|credit balance is too low")
_BAD_KEY = re.compile(r"invalid.api.key|api.key.(not.valid|invalid)|incorrect.api.key")
_NO_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|model \S+ (not found|does not exist)")
_BAD_SETTING = re.compile(r"unsupported_(parameter|value)|unknown_parameter|unrecognized request argument")
_OVERFLOW = re.compile(
    r"context.(length|size|window)|maximum model length|(prompt|input).{0,40}too (long|large)|max_model_len"
)
_MORE_ROOM = "Lower `budget`, or give the server a larger context window."
# Servers' counts of a reply that reached its cap can fall a little short of it.
_NEARLY = 0.9


class Transient(Exception):
    """Trying again may help. `wait` is the number of seconds that the server asked for."""

    def __init__(self, cause: str, *, wait: float | None = None, throttled: bool = False) -> None:
        super().__init__(cause)
        self.wait, self.throttled = wait, throttled


class Silence(Transient):
    """No response came."""


def read_chat(response: Any, request: Request, settings: ModelSettings) -> Reply:
    choice = response["choices"][0]
    message, finish = choice["message"], choice.get("finish_reason")
    if finish in ("abort", "error"):
        raise Transient(f"the server ended the reply with {finish!r}")
    text, still_thinking = _answer_text(message.get("content") or "")
    prompt_tokens, completion_tokens = _tokens(response)

    def reply(status: Status, detail: str = "") -> Reply:
        return Reply(text, status, detail, prompt_tokens, completion_tokens)

    if settings.check_prompt_tokens and was_shortened(request.prompt, prompt_tokens):
        advice = "If it only counts tokens wrongly, set `check_prompt_tokens: false`."
        return reply("prompt_shortened", f"The server read only part of the prompt. {_MORE_ROOM} {advice}")
    if finish == "content_filter" or message.get("refusal"):
        return reply("refused", "The model or the server's content filter refused the prompt.")
    capped = finish == "length"
    if capped and 0 < completion_tokens < _NEARLY * request.max_tokens:
        cause = f"The context window filled up after {completion_tokens} of the reply's {request.max_tokens} tokens."
        return reply("overflow", f"{cause} {_MORE_ROOM}")
    if still_thinking or (capped and (not text or (request.structured and not _is_json(text)))):
        advice = "Raise `max_tokens`, or turn the model's thinking down in `extra_body`."
        return reply("cut_off", f"The model used its {request.max_tokens} tokens before it had answered. {advice}")
    if text:
        return reply("ok")
    if message.get("reasoning") or message.get("reasoning_content"):
        return reply("empty", "The model thought but gave no answer. Check the server's reasoning parser.")
    return reply("empty", "The model replied with no text. Check the prompt and the server's chat template.")


def read_embeddings(response: Any, count: int) -> tuple[Reply, list[bytes]]:
    """The tokens spent, and each vector at unit length as float32 bytes."""
    import numpy as np

    by_index = {item.get("index", position): item["embedding"] for position, item in enumerate(response["data"])}
    vectors = np.array([by_index[index] for index in range(count)], np.float64)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if vectors.ndim != 2 or not (np.isfinite(lengths) & (lengths > 0)).all():
        raise Transient("the server's embeddings are not one vector of numbers for each text")
    return Reply(prompt_tokens=_tokens(response)[0]), [row.tobytes() for row in (vectors / lengths).astype("<f4")]


def read_error(
    status: int, headers: Mapping[str, str], body: str, *, url: str, model: str, credentials: Credentials
) -> Reply:
    """The reply for an error that concerns this request alone. Any other is raised."""
    # Further on, a body may quote the prompt, whose words must not be taken for the server's.
    lowered = body[:600].lower()
    said = f"HTTP {status}: {credentials.quote(_message(body))}".removesuffix(": ")
    if status == 402 or _NO_QUOTA.search(lowered):
        raise StructliftError(f"The account at {url} has no quota left ({said}). Add credit, then run again.")
    if status in (401, 403) or _BAD_KEY.search(lowered):
        if status == 403 and re.search("moderation|flagged", lowered):
            return Reply(status="refused", detail="The server's content filter refused the prompt.")
        # The server's words are left out: they often quote part of the key.
        raise StructliftError(f"{url} refused access to {model!r} (HTTP {status}). {credentials.remedy}")
    if status in (404, 405, 501) or _NO_MODEL.search(lowered):
        advice = "Check `model`, and that `endpoint` is the base URL, which usually ends in /v1."
        raise StructliftError(f"{url} does not serve the model {model!r} for this request ({said}). {advice}")
    if 300 <= status < 400:
        raise StructliftError(f"{url} redirects elsewhere (HTTP {status}). Set `endpoint` to the final URL.")
    if status != 429 and (status == 413 or _OVERFLOW.search(lowered)):
        cause = f"The prompt, with `max_tokens` for the reply, does not fit the model ({said})."
        return Reply(status="overflow", detail=f"{cause} {_MORE_ROOM}")
    if status in (200, 408, 409, 429) or status >= 500:
        if (wait := retry_after(headers)) and wait > _LONGEST_WAIT_SECONDS:
            raise StructliftError(f"{url} asks for a wait of {wait / 60:,.0f} minutes ({said}). Run again then.")
        raise Transient(said, wait=wait, throttled=status == 429)
    if _BAD_SETTING.search(lowered):
        advice = "Set `temperature` or `seed` to null to leave it out, or change `max_tokens_field` or `extra_body`."
        raise StructliftError(f"{url} does not accept a setting ({said}). {advice}")
    return Reply(status="failed", detail=f"The server rejected the request ({said}).")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds to wait, from a header in milliseconds, in seconds or as a date."""
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def other_model_served(listing: bytes, model: str) -> str | None:
    """The name of the server's only model, if `model` is not a name for it.

    llama.cpp and SGLang answer to any name. A server with several models refuses an unknown one itself, and may
    know names that it does not list.
    """
    try:
        (only,) = orjson.loads(listing)["data"]
        names = {name.lower().removesuffix(":latest") for name in (only["id"], *(only.get("aliases") or ()))}
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    return None if model.lower().removesuffix(":latest") in names else str(only["id"])


def _answer_text(content: str | list[dict[str, Any]]) -> tuple[str, bool]:
    """The text after any thoughts, and whether the model was still thinking when it stopped."""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    text = content.rpartition("</think>")[2].strip()
    return ("", True) if text.startswith("<think>") else (text, False)


def _tokens(response: Any) -> tuple[int, int]:
    usage = response.get("usage") or {}
    read, written, total = (int(usage.get(f"{kind}_tokens") or 0) for kind in ("prompt", "completion", "total"))
    # Some servers count thinking in the total alone.
    return read, max(written, total - read if read else 0)


def _is_json(text: str) -> bool:
    try:
        orjson.loads(text)
    except ValueError:
        return False
    return True


def _message(body: str) -> str:
    """Servers put the message in `error.message`, in `error` or in `message`; proxies send a page."""
    message = body
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        parsed = orjson.loads(body)
        error = parsed.get("error", parsed)
        message = str(error if isinstance(error, str) else error["message"])
    return message
