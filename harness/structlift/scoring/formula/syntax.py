"""LaTeX mathematics as a tree. Nothing is rejected here: a stray `}`, `&` or `\\right` is a node like any other."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from structlift import limits

_SIZE = r"-?\s*[\d.]+\s*(?:pt|em|ex|mm|cm|mu|in)"
_LEXEME = re.compile(
    rf"\\(?:begin|end)\s*\{{[^{{}}]*\}}|\\hspace\s*\{{[^{{}}]*\}}|\\\\(?:\s*\[\s*{_SIZE}\s*\])?|\\[A-Za-z]+|\\.|\S",
    re.DOTALL,
)
_CELL_ENDS = frozenset(("&", "\\\\", "\\cr", "\\end"))
_INFIXES = {"\\over": "\\frac", "\\choose": "\\binom", "\\atop": "\\atop"}
_TAKES_OPTION = frozenset(("\\sqrt", "\\xrightarrow", "\\xleftarrow", "\\xlongequal", "\\xrightleftharpoons"))
_TAKES_COLUMNS = frozenset(("array", "subarray", "tabular", "alignedat", "alignat"))


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


BIG = commands(" ".join(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")))


@dataclass(slots=True, eq=False)
class Node:
    """A symbol, a command with its arguments as `items`, or one of three containers.

    `{` holds a group's members. `\\left` holds its opening delimiter, a group and its closing delimiter.
    `\\begin` holds rows, which are groups of cells, which are groups.
    """

    name: str
    at: int  # the offset in the source
    items: list["Node"] = field(default_factory=list)
    sub: "Node | None" = None
    sup: "Node | None" = None
    option: "Node | None" = None  # the argument in square brackets, or an array's columns
    text: str = ""  # an environment's name, or the length of an \hspace
    limited: bool = False  # followed by \limits or \nolimits
    closed: bool = True


def parse(latex: str, arities: Mapping[str, int]) -> tuple[Node, bool]:
    """The formula as a group, and whether all its braces were closed. `arities` counts each command's arguments."""
    parser = _Parser(latex, arities)
    return Node("{", 0, parser.members(frozenset())), parser.balanced


def _lexeme(found: re.Match[str]) -> tuple[str, int, str]:
    name = found[0]
    if len(name) > 2:
        if name[1] == "\\":
            return "\\\\", found.start(), ""
        if name[-1] == "}":
            command, _, text = name[:-1].partition("{")
            return command.rstrip(), found.start(), "".join(text.split())
    return name, found.start(), ""


class _Parser:
    def __init__(self, latex: str, arities: Mapping[str, int]) -> None:
        self.ahead = [("", len(latex), ""), *reversed([_lexeme(found) for found in _LEXEME.finditer(latex)])]
        self.arities = arities
        self.depth = 0
        self.balanced = True

    def members(self, ends: frozenset[str]) -> list[Node]:
        members: list[Node] = []
        infix: Node | None = None
        while (name := self.ahead[-1][0]) and name not in ends:
            if name in "^_'" or name in ("\\limits", "\\nolimits"):
                self._attach(members, ends)
            elif name in _INFIXES and infix is None:
                at = self.ahead.pop()[1]
                infix, members = Node(_INFIXES[name], at, [Node("{", at, members)]), []
            else:
                members.append(self._atom(ends))
        if infix is None:
            return members
        infix.items.append(Node("{", infix.at, members))
        return [infix]

    def _attach(self, members: list[Node], ends: frozenset[str]) -> None:
        """Give the last member a script, primes or limits. A second script of one kind gets an empty base."""
        name, at, _ = self.ahead.pop()
        if not members or (members[-1].sub if name == "_" else name in "^'" and members[-1].sup):
            members.append(Node("{", at))
        base = members[-1]
        if name == "_":
            base.sub = self._argument(ends)
        elif name == "^":
            base.sup = self._argument(ends)
        elif name == "'":
            base.sup = Node("{", at, [Node("\\prime", at)])
            while self.ahead[-1][0] == "'":
                base.sup.items.append(Node("\\prime", self.ahead.pop()[1]))
            if self._take("^"):
                base.sup.items.append(self._argument(ends))
        else:
            base.limited = True

    def _atom(self, ends: frozenset[str]) -> Node:
        name, at, text = self.ahead.pop()
        node = Node(name, at, text=text)
        if name != "{" and name[0] != "\\":
            return node
        self.depth += 1
        limits.require_within(self.depth, limits.FORMULA_NESTING, "levels of nesting in a formula")
        if name == "{":
            node.items = self.members(frozenset("}"))
            self.balanced &= self._take("}")
        elif name == "\\left":
            opening = self._delimiter(name, at)
            body = Node("{", at, self.members(ends | {"\\right"}))
            node.closed = self.ahead[-1][0] == "\\right"
            closing = self._delimiter("\\right", self.ahead.pop()[1]) if node.closed else Node("\\right", at, text=".")
            node.items = [opening, body, closing]
        elif name in BIG or name == "\\right":
            node = self._delimiter(name, at)
        elif name == "\\begin":
            self._environment(node, ends)
        elif count := self.arities.get(name):
            if name in _TAKES_OPTION and self._take("["):
                node.option = Node("{", at, self.members(ends | {"]"}))
                self._take("]")
            for _ in range(count):
                node.items.append(self._argument(ends))
        self.depth -= 1
        return node

    def _argument(self, ends: frozenset[str]) -> Node:
        name, at, _ = self.ahead[-1]
        return self._atom(ends) if name and name not in ends else Node("{", at)

    def _delimiter(self, command: str, at: int) -> Node:
        """A sizing command, with the delimiter as its `text`."""
        return Node(command, at, text=self.ahead.pop()[0] if self.ahead[-1][0] not in "{}" else "")

    def _environment(self, node: Node, ends: frozenset[str]) -> None:
        if node.text.rstrip("*") in _TAKES_COLUMNS:
            if self._take("["):
                self.members(frozenset("]"))
                self._take("]")
            node.option = self._argument(ends)
        cell_ends = _CELL_ENDS | (ends & {"}"})
        node.items = [Node("{", node.at)]
        while True:
            node.items[-1].items.append(Node("{", node.at, self.members(cell_ends)))
            if self._take("\\\\", "\\cr"):
                node.items.append(Node("{", node.at))
            elif not self._take("&"):
                break
        node.closed = self.ahead[-1][0] == "\\end" and self.ahead.pop()[2] == node.text

    def _take(self, *names: str) -> bool:
        found = self.ahead[-1][0] in names
        if found:
            self.ahead.pop()
        return found
