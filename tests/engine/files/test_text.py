import io
import sys

import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import SourceFile, read_path
from scriptloom.engine.files.text import decode

TEXT = "Order a café crème\r\nPay €3 – “merci”\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", [TEXT, "お茶をいれる\n湯を沸かす 🍵\n", "налить воду\n", "a"])
def test_unicode_loads_with_or_without_a_mark(text, encoding, mark):
    assert decode(SourceFile("a.txt", (mark + text).encode(encoding))) == text


@pytest.mark.parametrize("text", [TEXT, "é", "café", "£5", "“CAFÉ” à la crème", "Straße\r\n\x1a"])
def test_windows_1252_loads(text):
    assert decode(SourceFile("a.txt", text.encode("cp1252"))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_decides_its_encoding(encoding):
    text = "boil water\n" * 30_000 + "café\n"
    assert decode(SourceFile("a.txt", text.encode(encoding))) == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"one\r\ntwo\r\nthr\x81e", "a.txt, line 3: byte 0x81 is not Windows-1252 text"),
        ("café crème\n".encode() + b"th\xe9", "a.txt, line 2: byte 0xE9 is not UTF-8 text"),
        (b"\xef\xbb\xbfone\rth\xe9", "a.txt, line 2: byte 0xE9 is not UTF-8 text"),
        ("one\ntwo".encode("utf-16")[:-1], "a.txt, line 2: byte 0x6F is not UTF-16LE text"),
        ("café crème\n".encode() + b"th\xe9 vert", "a.txt, line 2: byte 0xE9 is not UTF-8 text"),
        (b"\xef\xbb\xbfone\n\xe9t\xe9 chaud", "a.txt, line 2: byte 0xE9 is not UTF-8 text"),
        (b"one\nt\x00o", "a.txt, line 2: the file holds binary data"),
        (b"%PDF-1.7 ...", "a.txt: this is a PDF file"),
    ],
)
def test_undecodable_input_is_refused_with_file_and_line(content, message):
    with pytest.raises(InputError, match=message):
        decode(SourceFile("a.txt", content))


def test_a_dash_reads_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"caf\xe9")))

    assert read_path("-") == SourceFile("standard input", b"caf\xe9")


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.csv", "there is no such file"), (".", "this is a folder")]
)
def test_a_path_that_cannot_be_read_is_an_input_error(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read_path(tmp_path / name)
