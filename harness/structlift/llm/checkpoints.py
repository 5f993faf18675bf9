"""Fetching a model from Hugging Face, and keeping it once it is converted."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from structlift.errors import StructliftError
from structlift.llm.cache import user_cache_folder

log = logging.getLogger(__name__)


class Checkpoint(NamedTuple):
    """The sizes, and what the user can do `instead`, are for messages."""

    name: str
    revision: str
    download_size: str
    stored_size: str
    instead: str

    def download(self, file: str) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.name, file, revision=self.revision))
        except Exception as error:  # The hub's client raises the errors of whichever transport it uses.
            cause = f"{self.name} could not be downloaded from Hugging Face: {' '.join(str(error).split())}"
            advice = f"Check the connection and the disk, then run again. {self.instead}"
            raise StructliftError(f"{cause} {advice}") from None

    def converted(self, format: int, convert: Callable[[Path], None]) -> Path:
        """The folder that `convert` fills on first use. A folder with this name is always complete."""
        folder = user_cache_folder() / "models" / f"{Path(self.name).name}-{self.revision[:8]}-int8-v{format}"
        if folder.is_dir():
            return folder
        draft = folder.with_suffix(".draft")
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not folder.is_dir():
                    log.warning("Preparing %s: a download of %s, needed once.", self.name, self.download_size)
                    draft.mkdir(exist_ok=True)
                    convert(draft)
                    draft.rename(folder)
        except OSError as error:
            cause = f"{self.name} cannot be stored in {folder.parent}: {error.strerror or error}"
            raise StructliftError(f"{cause}. It needs {self.stored_size} there. {self.instead}") from None
        return folder
