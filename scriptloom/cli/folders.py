"""Options that take a file or a folder of files."""

from collections.abc import Iterable
from pathlib import Path


def files_in(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for its files in order of name, less hidden ones and subfolders."""
    files = []
    for path in paths:
        files += sorted(filter(Path.is_file, path.glob("[!.]*"))) if path.is_dir() else [path]
    return files
