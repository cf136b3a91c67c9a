"""A file to hand out, and archives of several."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from scriptloom.engine.files.csv_output import csv_bytes

_CONTENT_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".dot": "text/vnd.graphviz; charset=utf-8",
    ".json": "application/json",
    ".jsonl": "application/jsonl; charset=utf-8",
    ".md": "text/plain; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".xml": "application/xml",
    ".zip": "application/zip",
}


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    content_type: str
    content: bytes


def download(subject: str, name: str, content: str | bytes) -> Download:
    """Named like `making-tea-esds.csv`. Of the user's text, only letters and digits reach the name."""
    return Download(f"{slug(subject)}-{name}", _CONTENT_TYPES[PurePath(name).suffix], _encoded(name, content))


def attachment(file: Download) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file.name)}
    return HttpResponse(file.content, content_type=file.content_type, headers=headers)


def archive(files: Mapping[str, str | bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, _encoded(name, content))
    return stream.getvalue()


def slug(text: str) -> str:
    return slugify(text, allow_unicode=True)[:60] or "untitled"


def _encoded(name: str, content: str | bytes) -> bytes:
    if isinstance(content, bytes):
        return content
    return csv_bytes(content) if name.endswith(".csv") else content.encode()
