"""A document to simplify: plain text, Markdown or Word."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.changes import BlockedError, Change, changed_text
from scriptloom.engine.files.markdown.document import MarkdownDocument
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import decode
from scriptloom.engine.files.word.document import WordDocument

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".rmd", ".qmd")

_SIGN_OF_MARKDOWN = re.compile(
    r"\A---\s*$|^(?:#{1,6} |```|~~~|={3,}\s*$)|\]\([^\s()]+\)|(?<![`\w])`[^`'\n]+`(?!`)", re.MULTILINE
)


class Document(Protocol):
    """`text` is the prose, which is what gets analysed. Changes count their offsets in it."""

    text: str

    def warnings(self) -> list[str]:
        """What `text_with` cannot hold."""

    def check(self, change: Change) -> None:
        """Raise `BlockedError` if the change would damage the file."""

    def text_with(self, changes: Iterable[Change]) -> Iterator[str]:
        """In pieces. The changes must be in order, and pass `check`."""


@dataclass(slots=True)
class PlainDocument:
    text: str

    def warnings(self) -> list[str]:
        return []

    def check(self, change: Change) -> None:
        """Plain text takes any change."""

    def text_with(self, changes: Iterable[Change]) -> Iterator[str]:
        return changed_text(self.text, changes)


def open_document(file: SourceFile) -> Document:
    if is_word(file):
        return WordDocument(file)
    return MarkdownDocument(decode(file)) if file.suffix in MARKDOWN_SUFFIXES else PlainDocument(decode(file))


def open_unnamed(text: str) -> Document:
    return MarkdownDocument(text) if looks_like_markdown(text) else PlainDocument(text)


def read_document(file: SourceFile) -> str:
    """The document as text: plain text and Markdown as they are, and of a Word file what Word shows."""
    return "".join(open_document(file).text_with([]))


def is_word(file: SourceFile) -> bool:
    return file.suffix == ".docx" or is_archive(file)


def looks_like_markdown(text: str) -> bool:
    """For text that has no file name to tell."""
    return bool(_SIGN_OF_MARKDOWN.search(text))


def obstacle(document: Document, change: Change) -> str | None:
    """Why the document cannot take the change, if it cannot."""
    try:
        document.check(change)
    except BlockedError as error:
        return str(error)
    return None
