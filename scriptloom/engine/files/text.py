"""From bytes to text: UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark."""

import codecs
import re

from scriptloom.engine.files.limits import MAX_ROWS
from scriptloom.engine.files.source import SourceFile

_MARKS = {codecs.BOM_UTF8: "UTF-8", codecs.BOM_UTF16_LE: "UTF-16LE", codecs.BOM_UTF16_BE: "UTF-16BE"}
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
        text = file.content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        before = file.content[: error.start].decode(encoding)
        cause = f"byte 0x{file.content[error.start]:02X} is not {encoding} text; save the file as UTF-8"
        raise file.error(cause, _last_line(before)) from None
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
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    # In UTF-16 every space, comma and line end has a zero byte, always on the same side.
    sample = content[:4096]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 50 and (even + odd > 1 or len(sample) == 2):
        return "UTF-16LE" if odd > even else "UTF-16BE"
    # UTF-8 with a few bad bytes is damaged. Reading it as Windows-1252 would garble it silently.
    readable = content.decode("utf-8", "ignore")
    bad_bytes = len(content) - len(readable.encode())
    good_characters = len(readable) - len(readable.encode("ascii", "ignore"))
    return "UTF-8" if good_characters >= bad_bytes else "Windows-1252"


def _last_line(text: str) -> int:
    return unify_line_ends(text).count("\n") + 1
