"""Write small files and look at what they were read as."""

import json

from structlift.readers import read


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_as(folder, name, content):
    return read(write(folder, name, content))


def blocks(document):
    return [(block.kind.value, document.text_of(block)) for block in document.blocks]


def outline(document):
    return [(heading.level, heading.title) for heading in document.structure.outline]


def links(document):
    return [(link.object, link.caption, link.note, link.source) for link in document.structure.links]
