"""A model's second opinion on a reply that the rules did not accept."""

import re
from collections.abc import Sequence

import orjson

from structlift.answering.grading.tokens import listed
from structlift.llm import fill

_WORDS = r"(?:(?P<right>correct|yes|true)|(?P<wrong>incorrect|not correct|partially correct|wrong|no|false))"
_DECORATION = re.compile(r"[*_`\"'#\[\]{}]")
_LABELLED = re.compile(rf"\b(?:verdict|grade|judge?ment)(?: is| ?:)\s*{_WORDS}(?![ /]*\w)")
_ALONE = re.compile(rf"(?:^|(?<=[.!] ))(?:(?:the (?:answer|reply)|it|this) is )?{_WORDS} ?(?:$|[.,:;!(]|[-–—] )", re.M)


def judge_prompt(template: str, question: str, answer: str, references: str | Sequence[str]) -> str:
    """The answer and references are quoted as JSON strings, so that none can pose as a part of the prompt."""
    quoted = "\n".join(orjson.dumps(reference).decode() for reference in listed(references))
    return fill(template, question=question, references=quoted, answer=orjson.dumps(answer).decode())


def read_verdict(reply_text: str) -> bool | None:
    """The judge's verdict, or None if it gave none or gave both."""
    text = _DECORATION.sub("", reply_text.rpartition("</think>")[2].lower()).strip()
    if "<think>" in text:
        return None
    for pattern in (_LABELLED, _ALONE):
        if verdicts := {bool(found["right"]) for found in pattern.finditer(text)}:
            return verdicts.pop() if len(verdicts) == 1 else None
    return None
