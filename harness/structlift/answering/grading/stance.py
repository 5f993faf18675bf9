"""Replies that take a side: yes or no, up or down, or "the document does not say"."""

import re

from structlift.answering.grading import vocabulary as known

_YES = "yes|true|correct|ja|oui|sí|sim|да|是的|是|对|はい|네|예|ใช่|हाँ|हां|نعم"
_NO = "no|false|incorrect|nein|non|não|нет|不是|否|不|没有|いいえ|아니요|ไม่ใช่|ไม่|नहीं|لا"
_ALONE = r"(?=[\"')\]]*[ ]*(?:$|[,;:!(\n]|\.(?![ ]?\d)|-[ ]|-(?:it|the)\b))"
_VERDICT = re.compile(
    rf"(?:^|(?<=[.,;:/\n(])|(?<=\bor )|(?<=\band )|(?<=\bbut )|(?<=\banswer is ))[ \"']{{0,3}}"
    rf"(?:(?P<yes>(?:{_YES}){_ALONE}|yes\b)|(?:{_NO})(?:{_ALONE}|(?= (?:it|they|there|the|he|she|and|or)\b)|(?=/)))"
)
_SHORT_VERDICT = re.compile(r"(?:it|they|there|he|she) (?:is|are|was|were|does|do|did|has|have|can|will)( not)?\.?")

_SOURCE = r"(?:context|documents?|text|passages?|excerpts?|report|paper|article|chapter|information|sources?|tables?)"
_SAY = r"(?:say|state|mention|specify|provide|contain|include|give|indicate|report|address|discuss|list|answer|name)"
_SAID = r"(?:mentioned|specified|stated|provided|given|available|found|reported|known|disclosed|included|listed)"
_REFUSAL = re.compile(
    r"\b(?:not answerable|unanswerable|i do not know|i do not have|i(?: a|')m not sure"
    r"|(?:can|could|ca) not be (?:answered|determined)|(?:unable|not able|not possible|impossible) "
    r"to (?:answer|determine|tell|say)"
    r"|i (?:can|could|ca|did|do) not (?:answer|determine|find|tell|say|see))\b"
    r"|无法(?:回答|确定)|不知道|わかりません|回答できません"
)
_SILENCE = re.compile(
    rf"\b{_SOURCE}(?: \w+){{0,2}} (?:(?:does|do|did) not (?:\w+ly )?{_SAY}|(?:is|are) silent|says? nothing)\b"
    rf"|\bnot (?:\w+ly |be )?{_SAID}(?: anywhere)? (?:in|by) (?:the|this|these)(?: \w+)? {_SOURCE}\b"
    rf"|\bnot (?:\w+ly )?(?:mentioned|specified|stated)\W*$|\bnot in the(?: \w+)? {_SOURCE}\b"
    rf"|^\W*(?:(?:it|this|that|information|the answer|this information) (?:is )?)?not {_SAID}\W*$"
    rf"|^no(?: \w+){{1,3}} (?:is|are|was) {_SAID} in the(?: \w+)? {_SOURCE}\b|^none of the(?: \w+)? {_SOURCE} {_SAY}"
    r"|\b(?:no|not enough|insufficient) (?:\w+ )?(?:information|mention|context)\b"
    r"|^\W*(?:unknown|n/a|no answer|it does not say)\W*$|(?:未|没有)(?:提及|提到|提供|说明)|記載されていません"
)
_MAY_ABSTAIN = re.compile(r"no|un|n/a|insuff|imposs|silent|[^\x00-\x7f]")
_GUESS = re.compile(r"\b(?:probably|likely|guess|maybe|perhaps|(?:might|may|could) be|or else|answer is (?!not|un))")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")

_NO_CHANGE = re.compile(
    r"\b(?:no|not|without|neither)(?: \w+){0,3}? (?:differ\w*|chang\w+|effect|affect\w*)\b|\bunchanged\b"
    r"|\b(?:not|non|no)[ -](?:statistically )?significant\w*(?: \w+)?|\b(?:the same|similar|comparable|insignificant)\b"
)
_LABEL = re.compile(
    r"(?:an? |it )?(?:significantly |significant )?(\w+)(?: significantly)?\W*"
    r"|(no (?:statistically )?(?:significant )?(?:difference|change|effect))\W*"
)
_WORD = re.compile(r"\w+|[,.;]")


def verdicts(lowered: str) -> set[bool]:
    """Each yes (True) and no (False) that stands as an answer, not as a word of a sentence."""
    if short := _SHORT_VERDICT.fullmatch(lowered):
        return {not short[1]}
    return {bool(found["yes"]) for found in _VERDICT.finditer(lowered)}


def opening_verdict(lowered: str) -> bool | None:
    found = _VERDICT.match(lowered)
    return bool(found["yes"]) if found else None


def abstains(lowered: str) -> bool:
    """Whether the text refuses anywhere, or opens by saying that the document is silent."""
    if not _MAY_ABSTAIN.search(lowered):
        return False
    if _REFUSAL.search(lowered):
        return True
    return opening_verdict(lowered) is None and bool(_SILENCE.search(_SENTENCE_END.split(lowered, 1)[0]))


def only_abstains(lowered: str) -> bool:
    """Whether the text declines to answer, and does not slip a guess in beside that."""
    declining = [abstains(sentence) for sentence in _SENTENCE_END.split(lowered)]
    parts = re.split(r"[.!?,;]\s|\n|\bor\b", lowered.rstrip(". \n"))
    ends = (parts[0], parts[-1])
    bare_answer = len(parts) > 1 and any(_is_bare(part) for part in ends)
    return any(declining) and not bare_answer and not _GUESS.search(lowered)


def _is_bare(part: str) -> bool:
    words = part.split()
    return len(words) == 1 and not abstains(part) and words[0] not in {"sorry", "unfortunately", "no", "however"}


def label(lowered: str) -> str | None:
    """Up, down or same, if the text is nothing but such a label."""
    found = _LABEL.fullmatch(lowered)
    if not found:
        return None
    return "same" if found[2] or found[1] == "unchanged" else known.DIRECTIONS.get(found[1])


def changes(lowered: str) -> set[str]:
    """Each of up, down and same that the text claims; a denied direction is "denied"."""
    rest, unchanged = _NO_CHANGE.subn(" ", lowered)
    found = {"same"} if unchanged else set()
    denied = False
    for word in _WORD.findall(rest):
        role = known.ROLES.get(word)
        denied = role == "not" or (denied and role not in ("comma", "stop", "pause"))
        if word in known.DIRECTIONS and word != "up":
            found.add("denied" if denied else known.DIRECTIONS[word])
    return {"up"} if lowered.rstrip(".") == "up" else found
