"""Small documents from Markdown, with and without pages."""

from structlift.model import DocumentBuilder
from structlift.readers.markdown import add_markdown


def paged(*pages):
    builder = DocumentBuilder()
    for number, markdown in enumerate(pages, 1):
        add_markdown(builder, markdown, number)
    return builder.build("sample", "markdown")


def unpaged(markdown):
    builder = DocumentBuilder()
    add_markdown(builder, markdown)
    return builder.build("sample", "markdown")
