import tracemalloc

import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files import limits
from scriptloom.engine.files.documents import read_document
from scriptloom.engine.files.source import SourceFile, read_path
from scriptloom.engine.scripts.formats import read_esds
from tests.engine.files.office import with_part, word_file, workbook

HEADER = b"scenario,esd,step,text\n"
ENTITIES = b'<!DOCTYPE s [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;&a;">]>'
SHEET = "xl/worksheets/sheet1.xml"
BODY = "word/document.xml"


def sheet_with(rows):
    content = workbook(A=[["scenario", "esd", "step", "text"]])
    return with_part(content, SHEET, lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


CASES = {
    "lines.csv": (lambda: HEADER + b"a,b,1,c\n" * limits.MAX_ROWS, "limit of 500,000 lines"),
    "columns.csv": (lambda: HEADER + b"," * 2000, "line 2: .* limit of 1,000 columns"),
    "row.csv": (lambda: HEADER + (b'"\n"' + b"," * 1000) * 2000, "line 2: .* limit of 1,000,000 characters"),
    "cell.csv": (lambda: HEADER + b"a,b,1," + b"c" * 200_000, "line 2: .* limit of 131,072 characters"),
    "step.csv": (lambda: HEADER + b"a,b,1," + b"c" * 2001, "line 2: text has 2,001 characters"),
    "name.csv": (lambda: HEADER + b"a" * 201 + b",b,1,c", "line 2: scenario has 201 characters"),
    "number.csv": (lambda: HEADER + b"a,b,1000000,c", "line 2: step must be a whole number"),
    "step.txt": (lambda: b"a\n" + b"c" * 2001, "line 2: the step has 2,001 characters"),
    "deep.jsonl": (lambda: b'{"a":' * 100_000, "nested deeper than the limit of 50"),
    "wide.jsonl": (lambda: b"[]," * 3_000_000, "limit of 5,000,000 values"),
    "digits.jsonl": (lambda: b"1" * 5000, "too many digits"),
    "deep.xml": (lambda: b"<a>" * 1000, "nested deeper than the limit of 50"),
    "wide.xml": (lambda: b"<a/>" * 500_001, "limit of 500,000 XML elements"),
    "long.xml": (lambda: b"<a " + b"b" * 1_000_000, "limit of 1,000,000 characters"),
    "entities.xml": (lambda: ENTITIES + b"<s>&b;</s>", "line 1: the file declares XML entities"),
    "outside.xml": (lambda: b'<!DOCTYPE s SYSTEM "other.dtd"><s/>', "refers to another file"),
    "defaults.xml": (lambda: b'<!DOCTYPE s [<!ATTLIST s a CDATA "b">]><s/>', "declares XML attributes"),
    "bomb.xlsx": (lambda: sheet_with(b" " * limits.MAX_UNPACKED_BYTES), "unpacks to more than .* 100 MB"),
    "tags.xlsx": (lambda: sheet_with(b"<row/>" * limits.MAX_WORKBOOK_TAGS), "XML elements"),
    "styles.xlsx": (
        lambda: with_part(workbook(A=[]), "xl/styles.xml", lambda _: b"<xf/>" * 200_001),
        "limit of 200,000",
    ),
    "cells.xlsx": (lambda: sheet_with(b"<row>" + b"<c/>" * 10**6 + b"</row>"), "limit of 1,000 columns"),
    "far.xlsx": (lambda: sheet_with(b'<row r="2"><c r="XFD2"><v>1</v></c></row>'), "limit of 1,000 columns"),
    "entities.xlsx": (lambda: with_part(workbook(A=[]), SHEET, lambda xml: ENTITIES + xml), "XML entities"),
    "bomb.docx": (
        lambda: with_part(word_file(), BODY, lambda _: b" " * limits.MAX_UNPACKED_BYTES),
        "unpacks to",
    ),
    "tags.docx": (
        lambda: with_part(word_file(), BODY, lambda _: b"<p/>" * limits.MAX_DOCUMENT_TAGS * 2),
        "XML elements",
    ),
    "entities.docx": (
        lambda: with_part(word_file(), BODY, lambda _: ENTITIES.decode().encode("utf-16")),
        "XML entities",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_file_past_a_limit_is_refused_in_little_memory(name):
    make, message = CASES[name]
    file = SourceFile(name, make())
    read = read_document if name.endswith(".docx") else lambda file: read_esds([file])

    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=f"^{name}.*{message}"):
            read(file)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert peak < 50 * limits.MEGABYTE


def test_a_huge_file_is_refused_without_reading_it_all(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(2**36)

    with pytest.raises(InputError, match="larger than the limit of 50 MB"):
        read_path(path)
