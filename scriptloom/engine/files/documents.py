"""The text of a document: .txt, .md or .docx."""

from scriptloom.engine.files.archives import is_archive, open_archive
from scriptloom.engine.files.decoding import decode
from scriptloom.engine.files.records import without_controls
from scriptloom.engine.files.source import SourceFile

# Word stores a text box twice, the second time as a fallback for older programs.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name()='Fallback'])]"
# Runs may sit within links, fields and tracked insertions. Those of a text box have their own paragraph.
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"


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

    with open_archive(file, "a .docx document") as stream:
        paragraphs = []
        for paragraph in docx.Document(stream).element.body.xpath(_PARAGRAPHS):
            runs = paragraph.xpath(_RUNS) if len(paragraph) else []
            text = "".join(run.text for run in runs if next(run.iterancestors(qn("w:p"))) is paragraph)
            if text.strip():
                paragraphs.append(without_controls(text))
    return "\n\n".join(paragraphs) + "\n" if paragraphs else ""
