"""Telling ESDs, answers and gold events apart by their content."""

from typing import Literal

from scriptloom.engine.files.records import column_key
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import MissingColumnsError, read_table
from scriptloom.engine.files.xml_files import is_xml, read_xml
from scriptloom.engine.scripts.formats import answers, esds, gold

Kind = Literal["esds", "answers", "gold"]


def detect_kind(file: SourceFile) -> Kind:
    """A table with both `text` and `event` counts as gold events: its texts are there for the eye."""
    if is_xml(file):
        return "gold" if any(child.tag == "label" for child in read_xml(file).children) else "esds"
    try:
        table = read_table(file, esds.COLUMNS, gold.COLUMNS, *answers.LAYOUTS)
    except MissingColumnsError as error:
        if esds.is_plain_text(file, error):
            return "esds"
        raise
    if table.layout in answers.LAYOUTS:
        return "answers"
    return "gold" if "event" in map(column_key, table.headings) else "esds"
