"""A script for the scripted server that answers the recovery prompts from their candidates."""

import json
import re


def candidates(prompt):
    return [json.loads(line) for line in prompt.split("\n") if line.startswith('{"id":')]


def reader(prompt):
    items = candidates(prompt)
    if '"headings"' in prompt:
        numbered = ((item["id"], re.match(r"[\d.]+ ", item["text"])) for item in items)
        return json.dumps({"headings": [{"id": id, "level": 1 + n[0].count(".")} for id, n in numbered if n]})
    texts = {item["id"]: item.get("text", "") for item in items}
    links = [
        {
            "object": item["id"],
            "caption": [item["id"] + (1 if item["object"] == "figure" else -1)],
            "source": [id for id in [item["id"] + 1] if texts.get(id, "").startswith("Source")],
        }
        for item in items
        if "object" in item
    ]
    return json.dumps({"links": links})
