"""Notice, from its token count, that a server read only part of a prompt."""

from string import ascii_letters, digits

_MARGIN = 0.8
# No context window is this small, so such a count is a gateway's placeholder.
_PLACEHOLDER_TOKENS = 16

# A character is classed by its first byte in UTF-8, which is ten times as fast as a regular expression.
_LATER_BYTES = bytes(range(0x80, 0xC0))
_CLASS_OF = {
    **dict.fromkeys([*ascii_letters.encode(), *range(0xC3, 0xE2), *range(0xEA, 0xEE)], "a"),  # Letters of any script
    **dict.fromkeys(digits.encode(), "0"),
    **dict.fromkeys(range(0xE3, 0xEA), "c"),  # Chinese and Japanese
}
_CLASSES = "".join(_CLASS_OF.get(byte, " ") for byte in range(256)).encode()


def was_shortened(prompt: str, prompt_tokens: int) -> bool:
    return _PLACEHOLDER_TOKENS < prompt_tokens < _MARGIN * fewest_tokens(prompt)


def fewest_tokens(text: str) -> int:
    """About the least that a tokeniser finds: a token for each word or number, and more for long ones."""
    classes = b" " + text.encode().translate(_CLASSES, _LATER_BYTES)
    starts = classes.count(b" a") + classes.count(b" 0")
    return starts + classes.count(b"a" * 16) + classes.count(b"0000") + classes.count(b"c") // 3
