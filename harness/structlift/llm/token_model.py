"""How many tokens a server finds in a text, learned from the counts that it reports.

A count is taken to be linear in the number of characters, and of runs of them, in each of a few classes. The weights
come from Bayesian least squares, so that a kind of text that has not been seen gives a wide margin, not an alarm.
"""

from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# For each class: its first bytes in UTF-8, then typical tokens for a character and for a run.
_CLASSES = (
    (range(256), 0.6, 0.3),  # Punctuation, and whatever is not named below
    (ascii_lowercase.encode(), 0.08, 0.7),
    (ascii_uppercase.encode(), 0.3, 0.1),
    (digits.encode(), 0.6, 0.5),
    (b" ", 0.1, 0.0),
    (b"\n\t", 0.4, 0.4),
    (range(0xC2, 0xCE), 0.6, 0.4),  # Accented Latin
    (range(0xCE, 0xE2), 0.5, 0.5),  # Greek to Thai
    ([0xE2, *range(0xEE, 0xF8)], 1.0, 0.3),  # Symbols
    (range(0xE3, 0xEE), 1.0, 0.3),  # Chinese, Japanese and Korean
)
_CLASS_OF = bytes(max(n for n, (members, *_) in enumerate(_CLASSES) if byte in members) for byte in range(256))
_LATER_BYTES = bytes(range(0x80, 0xC0))
_TEMPLATE_TOKENS = 30
_PRIOR = np.array([_TEMPLATE_TOKENS, *(each[1] for each in _CLASSES), *(each[2] for each in _CLASSES)])
_PRIOR_SPREAD = np.maximum(_PRIOR, 0.1) * [2, *[0.7] * 2 * len(_CLASSES)]
# The error of a well-learned prediction, as a share of it.
_NOISE = 0.02


def features(text: str) -> Floats:
    size = len(_CLASSES)
    classes = np.frombuffer(f"\n{text}".encode().translate(_CLASS_OF, _LATER_BYTES), np.uint8)
    pairs = np.bincount(classes[:-1] * size + classes[1:], minlength=size * size).reshape(size, size)
    characters = pairs.sum(axis=0)
    return np.concatenate(([1.0], characters, characters - pairs.diagonal()))


class TokenModel:
    """Each row is a prompt's features divided by its reported count, so that a whole prompt's prediction is 1."""

    def __init__(self) -> None:
        self._precision = np.diag(_PRIOR_SPREAD**-2.0)
        self._evidence = self._precision @ _PRIOR

    def learn(self, rows: Floats) -> None:
        self._precision += rows.T @ rows / _NOISE**2
        self._evidence += rows.sum(axis=0) / _NOISE**2

    def excess(self, rows: Floats, trusted: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """How many times its reported count each prompt has, and the margin, by the past and the other trusted rows."""
        known = rows[trusted]
        covariance = np.linalg.inv(self._precision + known.T @ known / _NOISE**2)
        fitted = rows @ covariance @ (self._evidence + known.sum(axis=0) / _NOISE**2)
        leverage = np.einsum("ij,ij->i", rows @ covariance, rows) / _NOISE**2
        own = np.where(trusted, leverage, 0)
        return (fitted - own) / (1 - own), 2 * _NOISE * np.sqrt(leverage / (1 - own))
