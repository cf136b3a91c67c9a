import pytest

from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.word.document import WordDocument
from tests.engine.files.office import run, word_body

RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
STYLES = (
    '<w:style w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Memo"><w:basedOn w:val="Aside"/></w:style>'
)


def opened(content):
    return WordDocument(SourceFile("a.docx", word_body(f"<w:p>{content}</w:p>", STYLES)))


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "5 µg"),
        (run("a\uf0b1", '<w:rFonts w:ascii="Symbol"/>'), "α±"),
        (run("10") + run("-6", RAISED) + run(" CO") + run("2", LOWERED), "10⁻⁶ CO₂"),
        (run("1") + run("st", RAISED), "1st"),
        (run("Seen") + run("not", "<w:vanish/>") + run("not", '<w:rStyle w:val="Memo"/>'), "Seen"),
        (run("Seen", '<w:rStyle w:val="Memo"/><w:vanish w:val="0"/>'), "Seen"),
        (f'<w:pPr><w:rPr><w:del w:id="1"/></w:rPr></w:pPr>{run("One ")}</w:p><w:p>{run("line")}', "One line"),
        (
            f"{run('Kept')}</w:p><w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('Gone')}</w:p></w:tc></w:tr></w:tbl><w:p>",
            "Kept",
        ),
    ],
)
def test_the_text_is_what_word_shows(content, text):
    document = opened(content)

    assert (document.text, document.warnings()) == (f"{text}\n", [])


@pytest.mark.parametrize(
    ("content", "text", "warning"),
    [
        ("<m:oMath><m:r><m:t>2n</m:t></m:r></m:oMath>", "[equation]", "1 equation, marked as [equation]"),
        ("<w:r><w:drawing/><w:pict/></w:r>", "[picture][picture]", "2 pictures, marked as [picture]"),
        ('<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>', "[symbol]", "1 symbol, marked as [symbol]"),
        ('<w:r><w:footnoteReference w:id="7"/></w:r>', "[^1]", "1 note, marked as [^1]"),
        (run("e") + run("Q", RAISED), "e^(Q)", "1 superscript, marked as ^(…)"),
    ],
)
def test_what_text_cannot_hold_gets_a_mark_and_a_warning(content, text, warning):
    document = opened(content)

    assert (document.text, document.warnings()) == (f"{text}\n", [f"plain text cannot hold {warning}"])
