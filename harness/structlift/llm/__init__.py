"""Models: an OpenAI-compatible endpoint, the embedded model, and the reply cache."""

from structlift.llm.cache import default_cache_path
from structlift.llm.model import Model, open_model
from structlift.llm.prompts import fill, load_prompt, placeholders
from structlift.llm.reply import Reply, Status, Usage
from structlift.llm.settings import ModelSettings

__all__ = [
    "Model",
    "ModelSettings",
    "Reply",
    "Status",
    "Usage",
    "default_cache_path",
    "fill",
    "load_prompt",
    "open_model",
    "placeholders",
]
