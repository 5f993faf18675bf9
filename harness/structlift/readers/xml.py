"""Parsing XML that nobody vouches for."""

from html.entities import html5
from pathlib import Path

from lxml import etree

from structlift.errors import InputError
from structlift.readers.trees import Element, set_text


def parse_xml(content: bytes, path: Path) -> Element:
    """The root, with tags stripped of their namespaces.

    No DTD or entity is ever loaded or expanded; the standard character names are filled in.
    """
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root: Element = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(path, f"not valid XML: {error.msg}") from None
    for entity in list(root.iter(etree.Entity)):
        character = etree.Element("span")
        set_text(character, html5.get(f"{entity.name};", entity.text))
        character.tail = entity.tail
        entity.getparent().replace(entity, character)
    for element in root.iter("{*}*"):
        if (tag := element.tag)[0] == "{":
            element.tag = tag.rpartition("}")[2]
    return root
