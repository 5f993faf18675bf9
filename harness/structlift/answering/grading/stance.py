"""Replies that take a side: yes or no, up or down, or "the document does not say". All read lower-case text."""

import re

from structlift.answering.grading import vocabulary as known

_YES = "yes|true|correct|ja|oui|sí|sim|да|是的|是|对|はい|네|예|ใช่|हाँ|हां|نعم"
_NO = "no|false|incorrect|nein|non|não|нет|不是|否|不|没有|いいえ|아니요|ไม่ใช่|ไม่|नहीं|لا"
_ALONE = r"(?=[\"')\]]*[ ]*(?:$|[,;:!(\n]|\.(?![ ]?\d)|-[ ]|-(?:it|the)\b))"
VERDICT = re.compile(
    rf"(?:^|(?<=[.,;:/\n(])|(?<=\bor )|(?<=\band )|(?<=\bbut )|(?<=\banswer is ))[ \"']{{0,3}}"
    rf"(?:(?P<yes>(?:{_YES}){_ALONE}|yes\b)|(?:{_NO})(?:{_ALONE}|(?= (?:it|they|there|the|he|she|and|or)\b)|(?=/)))"
)
_SHORT_VERDICT = re.compile(r"(?:it|they|there|he|she) (?:is|are|was|were|does|do|did|has|have|can|will)( not)?\.?")
_SOURCE = r"(?:context|documents?|text|passages?|excerpts?|report|paper|article|filing|information|sources?|tables?)"
_SAY = r"(?:say|state|mention|specify|provide|contain|include|give|indicate|report|address|discuss|list|answer|name)"
_SAID = r"(?:mentioned|specified|stated|provided|given|available|found|reported|known|disclosed|included|listed)"
_TELL = r"(?:answer|determine|find|tell|say|see|provide|calculate|access)"
_ABSTENTION = re.compile(
    rf"\b(?:not answerable|unanswerable|i do not (?:know|have)|i(?: a|')m not sure|(?:unable|not able|not possible"
    rf"|impossible) to {_TELL}|(?:can|could|ca) not be (?:answered|determined)"
    rf"|i (?:can|could|ca|did|do) not (?:\w+ly )?{_TELL}"
    r"|(?:no|not enough|insufficient) (?:\w+ )?(?:information|mention|context)"
    rf"|{_SOURCE}(?: \w+){{0,2}} (?:(?:does|do|did) not (?:\w+ly )?{_SAY}|(?:is|are) silent|says? nothing)"
    rf"|not (?:(?:\w+ly |be )?{_SAID}(?: anywhere)? )?(?:in|by) (?:the|this|these)(?: \w+)? {_SOURCE})\b"
    rf"|\bnot (?:\w+ly )?(?:mentioned|specified|stated)\W*$|^\W*(?:unknown|n/a|no answer|it does not say)\W*$"
    rf"|^\W*(?:(?:it|this|that|information|the answer|this information) (?:is )?)?not {_SAID}\W*$"
    rf"|^no(?: \w+){{1,3}} (?:is|are|was) {_SAID} in the(?: \w+)? {_SOURCE}\b|^none of the(?: \w+)? {_SOURCE} {_SAY}"
    r"|无法(?:回答|确定)|不知道|わかりません|回答できません|(?:未|没有)(?:提及|提到|提供|说明)|記載されていません"
)
_MAY_ABSTAIN = re.compile(r"no(?:t|ne|thing)? |un(?:a|k)|n/a|insuff|imposs|silent|[\u3040-\u9fff]")
CLAUSE_END = re.compile(r"((?<=[.!?])\s|\n|(?<=,) (?=but ))")
_CONSULT = r"(?:need|refer|consult|check|look|review|provide|find)"
DEFERS = re.compile(rf"(?:you (?:would|should|can|may|could)|please)(?: \w+ly)? {_CONSULT}|apologi|sorry|my last")
_GUESS = re.compile(r"\b(?:probably|likely|guess|maybe|perhaps|(?:might|may|could) be|or else|answer is (?!not|un))")
_NO_CHANGE = re.compile(
    r"\b(?:no|not|without|neither)(?: \w+){0,3}? (?:differ\w*|chang\w+|effect|affect\w*)\b|\bunchanged\b"
    r"|\b(?:not|non|no)[ -](?:statistically )?significant\w*(?: \w+)?|\b(?:the same|similar|comparable|insignificant)\b"
)
CHANGE_LABEL = re.compile(
    rf"(?:(?:an? |it )?(?:significantly |significant )?(?:unchanged|{'|'.join(known.DIRECTIONS)})(?: significantly)?"
    r"|no (?:statistically )?(?:significant )?(?:difference|change|effect))\W*"
)


def verdicts(text: str) -> list[bool]:
    """Each yes (True) and no (False) that stands as an answer, not as a word of a sentence."""
    short = _SHORT_VERDICT.fullmatch(text)
    return [not short[1]] if short else [bool(found["yes"]) for found in VERDICT.finditer(text)]


def abstains(clause: str) -> bool:
    return bool(_MAY_ABSTAIN.search(clause) and _ABSTENTION.search(clause)) and not VERDICT.match(clause)


def slips_in_a_guess(text: str) -> bool:
    parts = re.split(r"[.!?,;]\s|\n|\bor\b", text.rstrip(". \n"))
    ends = {parts[0].strip(), parts[-1].strip()} - {"sorry", "unfortunately", "no", "however"}
    return bool(_GUESS.search(text)) or any(len(end.split()) == 1 and not abstains(end) for end in ends)


def changes(text: str) -> set[str]:
    """Each of up, down and same that the text claims; a denied direction is "denied"."""
    rest, unchanged = _NO_CHANGE.subn(" ", text)
    found, denied = {"same"} if unchanged else set(), False
    for word in re.findall(r"\w+|[,.;]", rest):
        role = known.ROLES.get(word)
        denied = role == "not" or (denied and role not in ("comma", "stop", "pause"))
        if word in known.DIRECTIONS and (word != "up" or text.rstrip(".") == word):
            found.add("denied" if denied else known.DIRECTIONS[word])
    return found
