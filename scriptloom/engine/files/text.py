"""From bytes to text: UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark."""

import codecs
import re

import chardet

from scriptloom.engine.files.limits import MAX_ROWS
from scriptloom.engine.files.source import SourceFile

# Given every encoding that it knows to choose from, chardet takes short Western text for something rarer.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# By the names that a `UnicodeDecodeError` has for them.
_NAMES = {"utf-8": "UTF-8", "utf-16-le": "UTF-16LE", "utf-16-be": "UTF-16BE", "charmap": "Windows-1252"}
# chardet does not look for UTF-16 in fewer bytes.
_SHORTEST_SAMPLE = 10
_OTHER_FORMATS = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"PK\x03\x04": "a zip archive or an office file",
}
_NOT_TEXT = re.compile("[\x00-\x06]")


def decode(file: SourceFile) -> str:
    """The file's text, less its byte-order mark. Line ends stay as they are."""
    for start, kind in _OTHER_FORMATS.items():
        if file.content.startswith(start):
            raise file.error(f"this is {kind}, which cannot be read here; save it as CSV or plain text")
    encoding = find_encoding(file.content)
    try:
        if encoding == "cp1252":
            _refuse_damaged_utf8(file.content)
        text = file.content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        cause = f"byte 0x{error.object[error.start]:02X} is not {_NAMES[error.encoding]} text"
        raise file.error(f"{cause}; save the file as UTF-8", _last_line(before)) from None
    if found := _NOT_TEXT.search(text):
        cause = "the file holds binary data, not text; save it as UTF-8 text"
        raise file.error(cause, _last_line(text[: found.start()]))
    return text


def read_text(file: SourceFile) -> str:
    """The text of a file of records, with `\\n` for every line end. An empty file is refused."""
    text = unify_line_ends(decode(file))
    if not text or text.isspace():
        raise file.error("the file is empty", 1)
    if text.count("\n") > MAX_ROWS:
        raise file.error(f"the file has more than the limit of {MAX_ROWS:,} lines; split it", MAX_ROWS + 1)
    # Old DOS programs end a file with Ctrl-Z.
    return text.removesuffix("\x1a")


def unify_line_ends(text: str) -> str:
    # Python's csv module writes \r\r\n on Windows when it is used carelessly.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def find_encoding(content: bytes) -> str:
    """A codec's name. Binary data is called UTF-8, so that `decode` fails on it and names the line."""
    # chardet would take a short file for binary data because of a closing Ctrl-Z.
    sample = content[:-1] + b"\n" if content.endswith(b"\x1a") else content
    if len(content) < _SHORTEST_SAMPLE:
        sample *= _SHORTEST_SAMPLE
    found = chardet.detect(
        sample, include_encodings=_ENCODINGS, max_bytes=len(sample) + 1, compat_names=False
    )
    return found["encoding"] or "utf-8"


def _refuse_damaged_utf8(content: bytes) -> None:
    """Raise at the first bad byte of what is mostly UTF-8. As Windows-1252, each "é" would become "Ã©"."""
    readable = content.decode("utf-8", "ignore")
    bad_bytes = len(content) - len(readable.encode())
    good_characters = len(readable) - len(readable.encode("ascii", "ignore"))
    if good_characters >= bad_bytes or content.startswith(codecs.BOM_UTF8):
        content.decode("utf-8")


def _last_line(text: str) -> int:
    return unify_line_ends(text).count("\n") + 1
