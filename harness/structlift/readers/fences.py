"""The code fence that a language model puts around its whole reply."""

import re

_OPENING = re.compile(r"\s*(`{3,}+)[ \t]*(\w*)[ \t]*[\r\n]")
# A fence that ends a line of text is no fence to CommonMark, but models close their reply that way.
_FENCE = re.compile(r"(?<![^\r\n])[ \t]*+(`{3,}+)[ \t]*+([^`\r\n]*+)(?![^\r\n])|(?<!`)(`{3,}+)(?=\s*+\Z)")
_BETWEEN_PAGES = re.compile(r"(?:\s|<[!-][^<>\n]*+>|-{3}[^\r\n]*+|\{\d+\}-+)*+")


def unfenced(text: str, *languages: str) -> str:
    """`text` without the fence around all of it, or around each of its pages. Lines keep their numbers.

    With `languages`, the fence must name one of them. A text that only opens with such a block is left as it is.
    """
    start = _end_of_gap(text, 0)
    opening = _OPENING.match(text, start)
    if not opening or (languages and opening[2].lower() not in languages):
        return text
    kept, taken, inner = [], 0, ""
    is_open = False
    for fence in _FENCE.finditer(text):
        marks, language = fence[1] or fence[3], (fence[2] or "").strip()
        if inner:
            if not language and len(marks) >= len(inner):
                inner = ""
            elif marks == inner == opening[1]:
                return text
        elif not is_open or (not language and len(marks) >= len(opening[1]) and _ends_page(text, fence, opening)):
            kept.append(text[taken : fence.start()])
            taken, is_open = fence.end(), not is_open
        else:
            inner = marks
    return text if inner else "".join([*kept, text[taken:]])


def _ends_page(text: str, fence: re.Match[str], opening: re.Match[str]) -> bool:
    end = _end_of_gap(text, fence.end())
    return end == len(text) or ((again := _OPENING.match(text, end)) is not None and again[2] == opening[2])


def _end_of_gap(text: str, start: int) -> int:
    return gap.end() if (gap := _BETWEEN_PAGES.match(text, start)) else start
