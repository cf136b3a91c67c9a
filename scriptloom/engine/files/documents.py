"""The text of a document: .txt, .md or .docx."""

from scriptloom.engine.files.archives import is_archive, open_archive
from scriptloom.engine.files.limits import MAX_DOCUMENT_TAGS
from scriptloom.engine.files.records import without_controls
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import decode

# Word stores a text box twice, the second time as a fallback for older programs.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name()='Fallback'])]"


def read_document(file: SourceFile) -> str:
    """Plain text and Markdown come back as they are, line ends included.

    Of a Word file come its paragraphs, those in tables too, with a blank line between them and
    with tracked changes accepted.
    """
    if file.suffix == ".docx" or is_archive(file):
        return _word_text(file)
    return decode(file)


def _word_text(file: SourceFile) -> str:
    import docx  # Slow to import, and most processes never meet a Word file.
    from docx.oxml.ns import qn

    enclosing = qn("w:p"), qn("w:del"), qn("w:moveFrom")
    with open_archive(file, "a .docx document", MAX_DOCUMENT_TAGS) as stream:
        paragraphs = []
        for paragraph in docx.Document(stream).element.body.xpath(_PARAGRAPHS):
            # Runs may sit within links, fields and insertions. Those of a text box have their own paragraph.
            runs = paragraph.iter(qn("w:r"))
            text = "".join(run.text for run in runs if next(run.iterancestors(*enclosing)) is paragraph)
            if text.strip():
                paragraphs.append(without_controls(text))
    return "\n\n".join(paragraphs) + "\n" if paragraphs else ""
