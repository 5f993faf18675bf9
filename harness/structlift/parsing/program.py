"""The program behind a parser's settings: how it is started, and which version it is."""

import os
import shutil
import sys
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import orjson

from structlift.errors import StructliftError
from structlift.parsing import adapters
from structlift.parsing.settings import INPUT, OUTPUT, ParserSettings
from structlift.readers.files import head_of
from structlift.remembering import file_digest

_SCRIPT_SUFFIXES = set(".py .sh .js .mjs .ts .rb .pl .jar .bat .cmd .ps1 .yaml .yml .toml .ini .cfg".split())


def installed_version(adapter: str) -> str | None:
    try:
        return version(adapters.ADAPTERS[adapter].package)
    except PackageNotFoundError:
        return None


def identity(settings: ParserSettings) -> dict[str, str]:
    """Outputs are kept under this. Raises if the parser is not installed."""
    if not settings.run:
        # An edited script makes another parser. An upgrade of curl or Python must not have everything paid for again.
        named = (settings.folder / word.rpartition("=")[2] for word in settings.command[1:])
        files = [file for file in (_executable(settings), *named) if _is_script(file)]
        digest = sha256(orjson.dumps(settings.command) + b"".join(map(file_digest, files))).hexdigest()
        return {"command": Path(settings.command[0]).name, "digest": digest[:16], "version": settings.version}
    if (installed := installed_version(settings.run)) is None:
        extra = adapters.ADAPTERS[settings.run].package
        raise StructliftError(
            f'The parser {settings.run} is not installed: in the checkout, run pip install ".[{extra}]"'
        )
    return {"run": settings.run, "version": " ".join(filter(None, (installed, settings.version)))}


def command_line(settings: ParserSettings, source: Path, output: Path) -> list[str]:
    if settings.run:
        # -P keeps the script's own folder off the path, where its neighbours would hide the parser's imports.
        return [sys.executable, "-P", adapters.__file__, settings.run, str(source), str(output)]
    words = (
        str(source).join(p.replace(OUTPUT, str(output)) for p in word.split(INPUT)) for word in settings.command[1:]
    )
    return [str(_executable(settings)), *words]


def prints_its_output(settings: ParserSettings) -> bool:
    return bool(settings.command) and not any(OUTPUT in word for word in settings.command)


def _is_script(path: Path) -> bool:
    return os.path.isfile(path) and (path.suffix.lower() in _SCRIPT_SUFFIXES or head_of(path).startswith("#!"))


def _executable(settings: ParserSettings) -> Path:
    name = os.path.expanduser(settings.command[0])
    if found := shutil.which(settings.folder / name if os.path.dirname(name) else name):
        return Path(found).absolute()
    advice = f"For a file beside the study, write ./{name} and make it executable." * (not os.path.dirname(name))
    raise StructliftError(f"The parser's program {name!r} was not found, or is not executable. {advice}".strip())
