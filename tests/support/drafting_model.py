"""A script for `ScriptedServer` that drafts a sound question on whatever it is shown, and knows nothing else."""

import hashlib
import json
import re


def shown(prompt, label):
    found = re.search(rf"^{label}:\n(.*?)\n\n(?:Passage:|Ask )", prompt, re.DOTALL | re.MULTILINE)
    return found[1] if found else ""


def sound_draft(prompt):
    linked, passage = shown(prompt, r"Its \w+"), shown(prompt, "Passage")
    quotations = [max(text.splitlines(), key=len) for text in (passage, linked) if text.strip()]
    code = hashlib.sha256(prompt.encode()).hexdigest()[:8]
    scope = " ".join(reversed(shown(prompt, "Headings").split()))
    return {"question": f"Which code has item x{code}? {scope}".strip(), "answer": f"k{code}", "evidence": quotations}


def is_drafting(prompt):
    return prompt.startswith("Write one question")


def drafts(prompt):
    return json.dumps(sound_draft(prompt)) if is_drafting(prompt) else "I do not know."
