"""Small Office files, made in memory."""

import io
import shutil
import subprocess
import zipfile

import docx
import openpyxl
import pytest


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


def word_file(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def saved(office_file):
    stream = io.BytesIO()
    office_file.save(stream)
    return stream.getvalue()


def with_part(content, name, change):
    """The archive with one part passed through `change`."""
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return stream.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_body(body, styles=""):
    """A Word file with this XML for its body, and these styles beside the usual ones."""
    content = with_part(
        word_file(), "word/document.xml", lambda xml: xml.replace(b"<w:body>", f"<w:body>{body}".encode())
    )
    return with_part(
        content, "word/styles.xml", lambda xml: xml.replace(b"</w:styles>", f"{styles}</w:styles>".encode())
    )


def pandoc(content, changes, output="markdown"):
    """What another program reads in a Word file, with its tracked changes accepted or rejected."""
    if not shutil.which("pandoc"):
        pytest.skip("pandoc is not installed")
    command = ["pandoc", "-f", "docx", "-t", output, "--wrap=none", f"--track-changes={changes}"]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode().strip()
