"""A study file's `answerer`, `judge` or `embedder` mapping."""

from datetime import date
from hashlib import sha256
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator

from structlift import limits
from structlift.llm.addresses import base_url, is_openai, public_url

EMBEDDED_MODEL = "google/flan-t5-base"
EMBEDDED_REVISION = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"

_OWN_FIELDS = {"model", "messages", "input", "stream", "n", "max_tokens", "max_completion_tokens"}


class ModelSettings(BaseModel):
    """With no `endpoint`, the embedded model answers. Several endpoints are replicas of one model.

    `revision` is the user's word for which weights are served. Replies are cached apart for each.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    endpoint: tuple[str, ...] = Field((), repr=False)
    model: str = ""
    revision: str = ""
    api_key_env: str | None = Field(None, repr=False)
    max_tokens: int = Field(512, ge=1, lt=1 << 31)
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] | None = None
    temperature: float | None = Field(0.0, ge=0)
    seed: int | None = Field(None, ge=-(1 << 63), lt=1 << 63)
    extra_body: dict[str, JsonValue] = {}
    check_prompt_tokens: bool = True
    concurrency: int = Field(16, ge=1, le=limits.CONCURRENT_REQUESTS)
    timeout: float = Field(120.0, gt=0)
    attempts: int = Field(10, ge=1)
    prompt_price: float | None = Field(None, ge=0)
    completion_price: float | None = Field(None, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _holds_no_key(cls, settings: object) -> object:
        if isinstance(settings, dict) and "api_key" in settings:
            raise ValueError("keep the key in an environment variable, and give that variable's name as `api_key_env`")
        return settings

    @field_validator("endpoint", mode="before")
    @classmethod
    def _as_replicas(cls, value: object) -> object:
        return (value,) if value and isinstance(value, str) else value or ()

    @field_validator("endpoint")
    @classmethod
    def _as_base_urls(cls, urls: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(base_url, urls)))

    @field_validator("revision", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        """YAML takes 2025-04-14 for a date."""
        return "" if value is None else value.isoformat() if isinstance(value, date) else value

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("give the name of an environment variable, such as MY_API_KEY, not the key itself")
        return name

    @field_validator("extra_body")
    @classmethod
    def _leaves_own_fields(cls, body: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := sorted(_OWN_FIELDS & body.keys()):
            raise ValueError(f"structlift sets {', '.join(taken)} itself")
        return dict(sorted(body.items()))

    @model_validator(mode="after")
    def _model_matches_endpoint(self) -> Self:
        if self.endpoint and not self.model:
            raise ValueError("an endpoint needs `model` (--model), the name that it serves the model under")
        if self.embedded and self.model not in ("", EMBEDDED_MODEL):
            raise ValueError(f"model {self.model!r} needs an `endpoint` (--endpoint) that serves it")
        return self

    @property
    def embedded(self) -> bool:
        return not self.endpoint

    def reply_cap(self, max_tokens: int | None = None) -> int:
        """The most tokens that a reply can have, when `max_tokens` or else the setting is asked for."""
        cap = max_tokens or self.max_tokens
        return min(cap, limits.EMBEDDED_REPLY_TOKENS) if self.embedded else cap

    def parameters(self, max_tokens: int | None = None) -> dict[str, Any]:
        """Everything in a chat request but the prompt."""
        cap = self.reply_cap(max_tokens)
        if self.embedded:
            return {"model": EMBEDDED_MODEL, "revision": EMBEDDED_REVISION, "weights": "int8", "max_tokens": cap}
        # OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
        usual_field = "max_completion_tokens" if is_openai(self.endpoint[0]) else "max_tokens"
        sampling = {"temperature": self.temperature, "seed": self.seed}
        return {
            "model": self.model,
            self.max_tokens_field or usual_field: cap,
            **{name: value for name, value in sampling.items() if value is not None},
            **self.extra_body,
        }

    def recipe(self) -> dict[str, Any]:
        """What affects replies, fit to be published."""
        pinned = {"revision": self.revision} if self.revision else {}
        return {"endpoint": sorted(map(public_url, self.endpoint)), **pinned, **self.parameters()}

    def cache_key(self, body: bytes) -> bytes:
        return sha256(body + self.revision.encode()).digest()

    def cost(self, prompt_tokens: float, completion_tokens: float) -> float | None:
        """In the currency of the prices, which are per million tokens; None if one that is needed is unknown."""
        if self.embedded:
            return 0.0
        if self.prompt_price is None or (completion_tokens and self.completion_price is None):
            return None
        return (prompt_tokens * self.prompt_price + completion_tokens * (self.completion_price or 0)) / 1e6
