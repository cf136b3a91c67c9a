"""The guard around .xlsx and .docx files, which are zip archives of XML."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.limits import (
    MAX_ARCHIVE_PARTS,
    MAX_COLUMNS,
    MAX_OTHER_TAGS,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
)
from scriptloom.engine.files.source import SourceFile

_TEXT_PART = re.compile(r"xl/(worksheets/.*|sharedStrings|calcChain)\.xml|word/(document\d*\.xml|media/.*)")


def is_archive(file: SourceFile) -> bool:
    return file.content.startswith(b"PK\x03\x04")


@contextmanager
def open_archive(file: SourceFile, kind: str, max_tags: int) -> Iterator[io.BytesIO]:
    """Give the bytes to a library once they are known to be within the limits."""
    try:
        _check(file, max_tags)
        with warnings.catch_warnings():
            # The libraries warn of styles and extensions that they skip; we read only text.
            warnings.simplefilter("ignore")
            yield io.BytesIO(file.content)
    except InputError:
        raise
    except Exception as error:  # The libraries raise a dozen unrelated types for a damaged file.
        raise file.error(f"this is not {kind}, or it is damaged; open it and save it again") from error


def _check(file: SourceFile, max_tags: int) -> None:
    # Each part has a header that starts with these bytes. Counting them refuses an archive of a million parts
    # before zipfile builds a list of them.
    if file.content.count(b"PK\x01\x02") > MAX_ARCHIVE_PARTS:
        raise file.error(f"the file has more than the limit of {MAX_ARCHIVE_PARTS:,} parts")
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise file.error(
                f"the file unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB"
            )
        tags = {True: 0, False: 0}
        for part in parts:
            # Only these two methods unpack piece by piece, and office programs use no others.
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            # The libraries make a costly object of each style or link, so those have a lower limit.
            is_text = bool(_TEXT_PART.fullmatch(part.filename))
            limit = max_tags if is_text else MAX_OTHER_TAGS
            for piece in _pieces(archive, part):
                if b"<!ENTITY" in piece or b"<!ATTLIST" in piece:
                    raise file.error("the file declares XML entities, which are not allowed")
                # openpyxl builds a whole row in memory before we see it, so a row's size is checked here.
                if sum(map(piece.count, (b"<c ", b"<c>", b"<c/"))) > MAX_COLUMNS * (piece.count(b"<row") + 1):
                    raise file.error(f"a row has more than the limit of {MAX_COLUMNS:,} columns")
                tags[is_text] += piece.count(b"<") - piece.count(b"</")
                if tags[is_text] > limit:
                    raise file.error(
                        f"the file has more than the limit of {limit:,} XML elements; "
                        "split it, or save it as CSV or plain text"
                    )


def _pieces(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part in pieces that overlap a little, less the zero bytes of UTF-16."""
    with archive.open(part) as stream:
        piece = b""
        while more := stream.read(MEGABYTE):
            piece = piece[-8:] + more.replace(b"\0", b"")
            yield piece
