"""A file to read, wherever it came from."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class SourceFile:
    """The name tells the format and appears in messages. Uploads never touch a disk, hence the bytes."""

    name: str
    content: bytes
