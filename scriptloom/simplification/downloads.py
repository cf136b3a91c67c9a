"""A document's exports as named files."""

from pathlib import PurePath

from scriptloom.platform.downloads import Download, download
from scriptloom.simplification.exports import simplified_text, simplified_word_file
from scriptloom.simplification.forms import SUFFIXES
from scriptloom.simplification.models import Document
from scriptloom.simplification.originals import original_suffix


def text_download(document: Document, *, passed: bool = True) -> Download:
    is_markdown = original_suffix(document) == ".md" or document.title.lower().endswith(".md")
    ending = "simplified.md" if is_markdown else "simplified.txt"
    return named_download(document, ending, simplified_text(document, passed=passed))


def word_download(document: Document, *, tracked: bool, passed: bool = True) -> Download:
    content = simplified_word_file(document, tracked=tracked, passed=passed)
    return named_download(document, "tracked-changes.docx" if tracked else "simplified.docx", content)


def named_download(document: Document, ending: str, content: str | bytes) -> Download:
    title = document.title
    stem = title.rpartition(".")[0] if PurePath(title).suffix.lower() in SUFFIXES else title
    return download(stem, ending, content)
