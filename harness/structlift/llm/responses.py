"""What a server's response means: a reply, a reason to try again, or a reason to stop."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Any

import orjson

from structlift.errors import StructliftError
from structlift.llm.addresses import Credentials
from structlift.llm.reply import Ending, Reply, Request, Status
from structlift.llm.settings import ModelSettings
from structlift.llm.shortening import was_shortened

_LONGEST_WAIT_SECONDS = 600
_NO_QUOTA = re.compile(r"insufficient_quota|billing_(hard_limit|not_active)|credit balance is too low")
_NO_BUDGET = re.compile(r"budget_exceeded|budget has been exceeded|exceededbudget|key limit exceeded")
_FILTERED = re.compile(
    r"moderation|flagged|guardrail|request blocked|content.?(filter|policy|management policy)|responsibleaipolicy"
)
_BAD_KEY = re.compile(r"invalid.api.key|api.key.(not.valid|invalid)|incorrect.api.key")
_NO_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|model \S+ (not found|does not exist)")
_BAD_SETTING = re.compile(r"unsupported_(parameter|value)|unknown_parameter|unrecognized request argument")
_OVERFLOW = re.compile(
    r"context.(length|size|window)|maximum model length|(prompt|input).{0,40}too (long|large)|max_model_len"
    r"|exceeds the maximum number of tokens|maximum input length"
)
_MORE_ROOM = "Lower `budget`, or give the server a larger context window."
_SMALLER_PASSAGES = "Lower `passage_size`, or choose an embedder that takes longer texts."
# How models that think open a thought: with a plan or a restatement of the task, in the first person.
_THOUGHT = re.compile(
    r"""(?:(?:okay|ok|alright|all\ right|so|well|now|first)\W+)*
        (?: hmm+\b | wait, | let(?:['’]s|\ me|\ us)\ (?!answer) | the\ user\ (?:is|asks|wants|has)
          | (?:here['’]s\ a\ )?thinking\ process
          | (?:i|we)(?:\ (?:need|have|want)\ to|\ should|\ must|\ are\ (?:asked|given)|['’]ll\ (?:start|look|check))\b )
      | (?:okay|alright),\ (?:so\ )?the\ question
      | 嗯 | 好的?，(?:我|用户|现在|让) | 首先，(?:我|用户|问题) | 我们(?:需要|被问)""",
    re.IGNORECASE | re.VERBOSE,
)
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
    # Gemini adds the filter's reason after a colon, and may send no message when it filters or reaches the cap.
    finish = (choice.get("finish_reason") or "").partition(":")[0]
    message = (choice.get("message") or {}) if finish in ("content_filter", "length") else choice["message"]
    if finish in ("abort", "error"):
        raise Transient(f"the server ended the reply with {finish!r}")
    thoughts, closed, text = _text(message.get("content") or "").rpartition("</think>")
    still_thinking = text.lstrip().startswith("<think>")
    text = "" if still_thinking else text.strip()
    has_thought = closed or message.get("reasoning") or message.get("reasoning_content")
    prompt_tokens, completion_tokens = _tokens(response)
    capped = finish == "length"
    ending: Ending = "at_cap" if capped and not has_thought else ""
    if closed and "<think>" not in thoughts:
        ending = "after_thoughts"

    def reply(status: Status, detail: str = "") -> Reply:
        return Reply(text, status, detail, prompt_tokens, completion_tokens, ending=ending)

    if settings.check_prompt_tokens and was_shortened(request.prompt, prompt_tokens):
        return as_shortened(reply("ok"))
    if finish == "content_filter" or message.get("refusal"):
        return reply("refused", "The model or the server's content filter refused the prompt.")
    if capped and 0 < completion_tokens < _NEARLY * request.max_tokens:
        cause = f"The context window filled up after {completion_tokens} of the reply's {request.max_tokens} tokens."
        return reply("overflow", f"{cause} {_MORE_ROOM}")
    if still_thinking or (capped and (not text or (request.structured and not _is_json(text)))):
        return as_cut_off(reply("ok"), request)
    if text:
        return reply("ok")
    if message.get("reasoning") or message.get("reasoning_content"):
        return reply("empty", "The model thought but gave no answer. Check the server's reasoning parser.")
    return reply("empty", "The model replied with no text. Check the prompt and the server's chat template.")


def as_shortened(reply: Reply) -> Reply:
    advice = f"{_MORE_ROOM} If it only counts tokens wrongly, set `check_prompt_tokens: false`."
    return replace(reply, status="prompt_shortened", detail=f"The server read only part of the prompt. {advice}")


def as_cut_off(reply: Reply, request: Request) -> Reply:
    advice = "Raise `max_tokens`, or turn the model's thinking down in `extra_body`."
    detail = f"The model used its {request.max_tokens} tokens before it had answered. {advice}"
    return replace(reply, status="cut_off", detail=detail)


def opens_as_a_thought(text: str) -> bool:
    return _THOUGHT.match(text) is not None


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
    status: int,
    headers: Mapping[str, str],
    body: str,
    *,
    url: str,
    model: str,
    credentials: Credentials,
    embedding: bool,
) -> Reply:
    """The reply for an error that concerns this request alone. Any other is raised."""
    # Further on, a body may quote the prompt, whose words must not be taken for the server's.
    lowered = body[:600].lower()
    said = f"HTTP {status}: {credentials.quote(_message(body))}".removesuffix(": ")
    # Only an API's own JSON counts: a firewall's page may say "blocked" of every request.
    if status in (200, 400, 403) and lowered.lstrip().startswith(("{", "[")) and _FILTERED.search(lowered):
        return Reply(status="refused", detail="The server's content filter refused the prompt.")
    if _NO_BUDGET.search(lowered):
        raise StructliftError(f"The key has spent its budget at {url} ({said}). Raise the budget, then run again.")
    if status == 402 or _NO_QUOTA.search(lowered):
        raise StructliftError(f"The account at {url} has no quota left ({said}). Add credit, then run again.")
    if status in (401, 403) or _BAD_KEY.search(lowered):
        # The server's words are left out: they often quote part of the key.
        raise StructliftError(f"{url} refused access to {model!r} (HTTP {status}). {credentials.remedy}")
    if status in (404, 405, 501) or _NO_MODEL.search(lowered):
        advice = "Check `model`, and that `endpoint` is the base URL, which usually ends in /v1."
        raise StructliftError(f"{url} does not serve the model {model!r} for this request ({said}). {advice}")
    if 300 <= status < 400:
        raise StructliftError(f"{url} redirects elsewhere (HTTP {status}). Set `endpoint` to the final URL.")
    if status != 429 and (status == 413 or _OVERFLOW.search(lowered)):
        if embedding:
            return Reply(status="overflow", detail=f"A text is too long for the model ({said}). {_SMALLER_PASSAGES}")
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


def weights_listed(listing: bytes) -> str:
    """llama.cpp lists its model's number of parameters and of bytes, which show a swap though the replies agree."""
    try:
        (only,) = orjson.loads(listing)["data"]
        return f"{int(only['meta']['n_params'])} {int(only['meta']['size'])}"
    except (ValueError, LookupError, TypeError):
        return ""


def _text(content: str | list[dict[str, Any]]) -> str:
    return (
        "".join(part["text"] for part in content if part.get("type") == "text")
        if isinstance(content, list)
        else content
    )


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
        parsed = parsed[0] if isinstance(parsed, list) else parsed  # Gemini
        error = parsed.get("error", parsed)
        message = str(error if isinstance(error, str) else error["message"])
    return message
