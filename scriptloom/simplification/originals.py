"""A document's own file, with the splits that stand put into it."""

from collections.abc import Iterable

from scriptloom.engine.files.changes import Change
from scriptloom.engine.files.documents import Document as Opened
from scriptloom.engine.files.documents import PlainDocument, obstacle, open_document
from scriptloom.engine.files.source import SourceFile
from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.models import Document, Original


def original_suffix(document: Document) -> str:
    """.docx or .md, or nothing for a document that is only text."""
    return Original.objects.filter(document=document).values_list("suffix", flat=True).first() or ""


def open_original(document: Document, text: str) -> Opened:
    """`text` is the document's stored text, which is all there is of plain text."""
    original = Original.objects.filter(document=document).first()
    if not original:
        return PlainDocument(text)
    opened = open_document(SourceFile(f"document{original.suffix}", bytes(original.content)))
    if document.is_ready and opened.text != text:
        raise RefusedError(f"This release reads the file of “{document.title}” differently. Add it again.")
    return opened


def fitting(opened: Opened, changes: Iterable[Change]) -> list[Change]:
    return [change for change in changes if not obstacle(opened, change)]
