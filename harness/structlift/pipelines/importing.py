"""Importing the code that a study names, and running it without letting it disturb the run."""

import asyncio
import importlib
import inspect
import sys
import traceback
from collections.abc import Awaitable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout
from functools import cache, reduce
from pathlib import Path
from typing import Any

from structlift.errors import StructliftError, suggest

# The modules that earlier studies brought in from their folders.
_imported: set[str] = set()


class PipelineError(StructliftError):
    """The pipeline's code failed. The message is its traceback."""


@contextmanager
def running(folder: Path) -> Iterator[None]:
    """Modules beside the study come first, and what the code prints stays out of `--json`."""
    sys.path.insert(0, str(folder))
    try:
        with redirect_stdout(sys.stderr):
            yield
    except StructliftError as error:
        raise PipelineError(str(error)) from error
    except (Exception, SystemExit) as error:
        raise PipelineError(_traceback(error)) from error
    finally:
        if str(folder) in sys.path:
            sys.path.remove(str(folder))


def forget_modules() -> None:
    """Two studies in one process may each have a `my_rag`, and a file may have been edited since it was imported."""
    while _imported:
        sys.modules.pop(_imported.pop(), None)
    importlib.invalidate_caches()


def load(code: Any, folder: Path) -> Any:
    """The object that "module:name" names. A class, or a function of no arguments, is called to make it."""
    with running(folder):
        if isinstance(code, str):
            code = _named(code, folder)
        is_factory = inspect.isclass(code) or (inspect.isfunction(code) and not inspect.signature(code).parameters)
        return code() if is_factory else code


def awaited(result: Any) -> Any:
    """In a thread of its own, since a notebook's thread already runs a loop. One loop serves all calls."""
    if not isinstance(result, Awaitable):
        return result
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_loop().run_until_complete, result).result()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    return asyncio.new_event_loop()


def _named(code: str, folder: Path) -> Any:
    name, _, attributes = code.partition(":")
    before = set(sys.modules)
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise StructliftError(f"there is no module {name!r} in {folder}, and none is installed") from None
    finally:
        _imported.update(new for new in set(sys.modules) - before if _is_in(folder, new.partition(".")[0]))
    file = Path(getattr(module, "__file__", None) or folder)
    if (folder / f"{name}.py").is_file() and not file.resolve().is_relative_to(folder):
        raise StructliftError(f"another module called {name!r} is already in use; rename {name}.py")
    return reduce(_attribute, attributes.split("."), module)


def _is_in(folder: Path, top: str) -> bool:
    module = sys.modules.get(top)
    places = [getattr(module, "__file__", None), *getattr(module, "__path__", ())]
    return any(place and Path(place).parent == folder for place in places)


def _attribute(owner: Any, name: str) -> Any:
    if not hasattr(owner, name):
        hint = suggest(name, [known for known in dir(owner) if not known.startswith("_")])
        raise StructliftError(f"{getattr(owner, '__name__', type(owner).__name__)} has no {name!r}. {hint}")
    return getattr(owner, name)


def _traceback(error: BaseException) -> str:
    """Only the user's frames, with bare file names, since a run may be published."""
    summary, ours = traceback.TracebackException.from_exception(error), Path(__file__).parent
    frames = [frame for frame in summary.stack if Path(frame.filename).parent != ours]
    frames = [frame for frame in frames if "importlib" not in frame.filename and "contextlib" not in frame.filename]
    shown = [(Path(frame.filename).name, frame.lineno, frame.name, frame.line) for frame in frames]
    lines = traceback.StackSummary.from_list(shown).format()  # type: ignore[arg-type]
    return "".join(["Traceback (most recent call last):\n", *lines, *summary.format_exception_only()]).rstrip()
