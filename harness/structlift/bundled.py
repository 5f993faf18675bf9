"""The folders that ship with the package: configs, prompts, qa_sets and structures."""

from pathlib import Path


def bundled(*parts: str) -> Path:
    package = Path(__file__).parent
    # A wheel carries the folders inside the package; a checkout keeps them at its top.
    root = package / "data" if (package / "data").is_dir() else package.parents[1]
    return root.joinpath(*parts)
