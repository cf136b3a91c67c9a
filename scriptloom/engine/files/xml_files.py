"""XML as a small tree with line numbers. Entities and outside references are refused."""

import re
from dataclasses import dataclass, field
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.limits import MAX_NESTING, MAX_ROW_LENGTH, MAX_ROWS
from scriptloom.engine.files.records import Record, column_key
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import read_text

_DECLARED_ENCODING = re.compile(r"""<\?xml[^>]{0,100}encoding=["']([\w-]+)""")
_KNOWN_ENCODINGS = re.compile(r"utf.*|ucs-2|unicode|(us-)?ascii|(windows-|cp)1252|iso-8859-1|latin-?1", re.I)
_LONG_TAG = re.compile(f"<[^<]{{{MAX_ROW_LENGTH}}}")


@dataclass(frozen=True, slots=True)
class Element:
    """The tag is in lower case, and the record holds the attributes."""

    tag: str
    record: Record
    children: list["Element"] = field(default_factory=list)


def is_xml(file: SourceFile) -> bool:
    if file.suffix:
        return file.suffix == ".xml"
    return not is_archive(file) and read_text(file).lstrip().startswith("<")


def read_xml(file: SourceFile) -> Element:
    """The root element."""
    text = read_text(file)
    body = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))
    declared = _DECLARED_ENCODING.match(body)
    if declared and not _KNOWN_ENCODINGS.fullmatch(declared[1]) and not body.isascii():
        raise file.error(f"the encoding {declared[1]} is not supported; save the file as UTF-8", skipped + 1)
    if body.count("<") - body.count("</") > MAX_ROWS:
        raise file.error(f"the file has more than the limit of {MAX_ROWS:,} XML elements; split it")
    if _LONG_TAG.search(body):
        raise file.error(f"an XML element is longer than the limit of {MAX_ROW_LENGTH:,} characters")
    # Declared attribute defaults are copied to every element, so like entities they can make a small file
    # fill the memory.
    if "<!ATTLIST" in body:
        raise file.error("the file declares XML attributes; remove its DOCTYPE", skipped + 1)
    parser = DefusedExpatParser()
    builder = _TreeBuilder(file, parser, skipped)
    parser.setContentHandler(builder)
    try:
        parser.feed(body)
        parser.close()
    except SAXParseException as error:
        cause = f"this is not valid XML ({error.getMessage()})"
        raise file.error(cause, skipped + (error.getLineNumber() or 1)) from None
    except DefusedXmlException:
        cause = "the file declares XML entities or refers to another file; remove its DOCTYPE"
        raise file.error(cause, builder.line) from None
    return builder.open[0].children[0]


class _TreeBuilder(ContentHandler):
    def __init__(self, file: SourceFile, parser: DefusedExpatParser, skipped_lines: int) -> None:
        super().__init__()
        self._file, self._parser, self._skipped_lines = file, parser, skipped_lines
        self.open = [Element("", Record(file.name, None, {}))]

    @property
    def line(self) -> int:
        return self._skipped_lines + int(self._parser.getLineNumber())

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if len(self.open) > MAX_NESTING:
            raise self._file.error(f"the XML is nested deeper than the limit of {MAX_NESTING}", self.line)
        cells = {column_key(key): value for key, value in attrs.items()}
        element = Element(name.rpartition(":")[2].lower(), Record(self._file.name, self.line, cells))
        self.open[-1].children.append(element)
        self.open.append(element)

    def endElement(self, name: str) -> None:
        self.open.pop()
