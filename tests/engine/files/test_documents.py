import docx

from scriptloom.engine.files.documents import read_document
from scriptloom.engine.files.source import SourceFile
from tests.engine.files.office import saved, with_part, word_file


def test_plain_text_comes_back_as_it_is():
    text = "# Café\r\n\r\n  Ada sings.  \r\n"

    assert read_document(SourceFile("a.md", text.encode())) == text


def test_a_word_file_gives_its_paragraphs_and_table_cells_in_order():
    document = docx.Document()
    document.add_heading("Café")
    document.add_paragraph("")
    document.add_table(1, 1).cell(0, 0).text = "In a cell."
    document.add_paragraph("Ada ").add_run("sings.").bold = True

    assert read_document(SourceFile("a.docx", saved(document))) == "Café\n\nIn a cell.\n\nAda sings.\n"


def test_tracked_changes_are_accepted():
    change = b"<w:del><w:r><w:delText>hums</w:delText></w:r></w:del>"
    change += b"<w:ins><w:r><w:t>sings</w:t></w:r></w:ins></w:p>"
    content = with_part(word_file("Ada "), "word/document.xml", lambda xml: xml.replace(b"</w:p>", change))

    assert read_document(SourceFile("a.docx", content)) == "Ada sings\n"
