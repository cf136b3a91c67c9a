"""A document's own file, with the splits that stand put into it."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from scriptloom.engine.files.changes import Change
from scriptloom.engine.files.documents import Document as Opened
from scriptloom.engine.files.documents import PlainDocument, obstacle, open_document
from scriptloom.engine.files.source import SourceFile
from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.models import Document, Original, Paragraph, Sentence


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


def obstacles_to(wordings: Mapping[Sentence, str]) -> dict[Sentence, str]:
    """Why the file cannot take these new wordings of one document's sentences, for those that it cannot."""
    paragraphs = Paragraph.objects.filter(pk__in={sentence.paragraph_id for sentence in wordings})
    original = Original.objects.filter(document__in=paragraphs.values("document"))
    if not (key := original.values_list("pk", "suffix", "document__digest").first()):
        return {}
    opened, starts = _opened_for_checks(*key), dict(paragraphs.values_list("pk", "start"))
    obstacles = {}
    for sentence, wording in wordings.items():
        offset = starts[sentence.paragraph_id] or 0
        change = Change(offset + sentence.start, offset + sentence.end, wording)
        # Where a later release reads the file differently, the downloads say so.
        is_in_place = opened.text[change.start : change.end] == sentence.stored_analysis["text"]
        if is_in_place and (reason := obstacle(opened, change)):
            obstacles[sentence] = reason
    return obstacles


@lru_cache(maxsize=2)
def _opened_for_checks(original_id: int, suffix: str, digest: str) -> Opened:
    """Every verdict needs the file, which is slow to parse. The digest guards against a reused id."""
    return open_document(SourceFile(f"document{suffix}", bytes(Original.objects.get(pk=original_id).content)))


def fitting(opened: Opened, changes: Iterable[Change]) -> list[Change]:
    return [change for change in changes if not obstacle(opened, change)]
