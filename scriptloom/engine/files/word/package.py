"""The parts of a .docx file, Transitional or Strict. The two differ in their namespaces."""

import io
import posixpath
import zipfile
from dataclasses import dataclass
from typing import Any, TypeAlias

from lxml import etree

from scriptloom.engine.files.archives import open_archive
from scriptloom.engine.files.limits import MAX_DOCUMENT_TAGS
from scriptloom.engine.files.source import SourceFile

# lxml ships no types.
Element: TypeAlias = Any


@dataclass(frozen=True, slots=True)
class Package:
    file: SourceFile
    main_part: str
    document: Element
    styles: Element | None

    def saved(self) -> bytes:
        """The file with `document` as it is now. Every other part keeps its bytes."""
        xml = etree.tostring(
            self.document.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True
        )
        stream = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self.file.content)) as old, zipfile.ZipFile(stream, "w") as new:
            for part in old.infolist():
                content = xml if part.filename == self.main_part else old.read(part)
                new.writestr(zipfile.ZipInfo(part.filename, part.date_time), content, part.compress_type)
        return stream.getvalue()


def open_package(file: SourceFile) -> Package:
    with (
        open_archive(file, "a .docx document", MAX_DOCUMENT_TAGS) as stream,
        zipfile.ZipFile(stream) as parts,
    ):
        main_part = _related(parts, "")["officeDocument"]
        document = _parsed(parts, main_part)
        if child(document, "body") is None:
            raise ValueError("the main part has no body")
        styles = _related(parts, main_part).get("styles", "")
        return Package(
            file, main_part, document, _parsed(parts, styles) if styles in parts.namelist() else None
        )


def name_of(element: Element | None) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2] if element is not None and isinstance(element.tag, str) else ""


def qualified(element: Element, name: str) -> str:
    """The name in the element's own namespace."""
    return str(element.tag).rpartition("}")[0] + "}" + name


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        if element is not None:
            element = next(element.iterchildren("{*}" + name), None)
    return element


def attribute(element: Element | None, name: str = "val") -> str:
    return "" if element is None else element.get(qualified(element, name), "")


def _related(parts: zipfile.ZipFile, part: str) -> dict[str, str]:
    """The parts that this one refers to, by the last word of the relationship's type."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in parts.namelist():
        return {}
    return {
        posixpath.basename(each.get("Type", "")): posixpath.normpath(
            posixpath.join(folder, each.get("Target", ""))
        ).lstrip("/")
        for each in _parsed(parts, listing).iterchildren("{*}Relationship")
    }


def _parsed(parts: zipfile.ZipFile, part: str) -> Element:
    return etree.fromstring(parts.read(part), etree.XMLParser(resolve_entities=False))
