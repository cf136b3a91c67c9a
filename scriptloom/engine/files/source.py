"""A file to read, wherever it came from."""

import sys
from dataclasses import dataclass
from pathlib import Path, PurePath

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.limits import MAX_FILE_BYTES, MEGABYTE

STANDARD_INPUT = "standard input"


@dataclass(frozen=True, slots=True)
class SourceFile:
    """The name tells the format and appears in messages. Uploads never touch a disk, hence the bytes."""

    name: str
    content: bytes

    def __post_init__(self) -> None:
        if len(self.content) > MAX_FILE_BYTES:
            raise self.error(
                f"the file is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB; split it"
            )

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, file=self.name, line=line)


def read_path(path: str | Path) -> SourceFile:
    """Load a file, or standard input for `-`."""
    if str(path) == "-":
        return SourceFile(STANDARD_INPUT, sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
    try:
        with Path(path).open("rb") as file:
            return SourceFile(str(path), file.read(MAX_FILE_BYTES + 1))
    except FileNotFoundError:
        raise InputError("there is no such file", file=str(path)) from None
    except IsADirectoryError:
        raise InputError("this is a folder; name the files in it", file=str(path)) from None
    except OSError as error:
        raise InputError(f"the file cannot be read ({error.strerror})", file=str(path)) from None
