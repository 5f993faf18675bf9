"""One file that needs no network: styles, scripts and data are inside it, and its policy allows nothing else."""

import base64
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from structlift.report.table import Table, counted, words

if TYPE_CHECKING:
    from jinja2 import Environment

_BREAKS = re.compile(r"(?<=[:@+/_])")
_REASONS = re.compile(r"(?<=[.:;]) ")


def render_page(template: str, assets: Sequence[str] = (), data: Mapping[str, bytes] = {}, **values: Any) -> bytes:
    """`assets` names scripts and further styles. `data` holds JSON for the scripts, by the id of its element."""
    style, script = (
        "\n".join(_asset(name) for name in ("page.css", *assets) if name.endswith(kind)) for kind in (".css", ".js")
    )
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; base-uri 'none'"
    inlined = {"style": Markup(style), "script": Markup(script), "policy": f"{policy}; form-action 'none'"}
    opening, end, closing = (
        _environment().get_template(template).render(values | inlined).encode().rpartition(b"</body>")
    )
    parts = [opening]
    for id, content in data.items():
        # With no `<` in it, nothing in the data can end its element.
        parts += [
            f'<script type="application/json" id="{id}">'.encode(),
            content.replace(b"<", rb"\u003c"),
            b"</script>",
        ]
    return b"".join([*parts, end, closing])


def recipe_table(recipe: Mapping[str, Any]) -> Table:
    settings = dict(_flattened(recipe))
    return Table.of("Settings and hashes", words("Setting", settings), [words("Value", settings.values())])


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value not in (None, [], ()):
            yield f"{prefix}{key}", ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader(__package__, "assets")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"counted": counted, "breakable": _breakable, "claim": _claim}
    return environment


def _breakable(name: str) -> Markup:
    return Markup("<wbr>").join(_BREAKS.split(name))


def _claim(statement: str) -> str:
    """What comes before the reasons."""
    return _REASONS.split(statement, maxsplit=1)[0]


def _asset(name: str) -> str:
    from importlib.resources import files

    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
