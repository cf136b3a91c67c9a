"""Telling ESDs, answers and gold events apart by their content."""

from typing import Literal

from scriptloom.engine.files.batch_results import MTURK_COLUMNS, read_batch_results
from scriptloom.engine.files.records import column_key
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import MissingColumnsError, read_table
from scriptloom.engine.files.xml_files import is_xml, read_xml
from scriptloom.engine.scripts.formats import answers, esds, gold, mturk

Kind = Literal["esds", "answers", "gold"]


def detect_kind(file: SourceFile) -> Kind:
    """A table with both `text` and `event` counts as gold events: its texts are there for the eye."""
    if is_xml(file):
        return "gold" if any(child.tag == "label" for child in read_xml(file).children) else "esds"
    if esds.is_word_file(file):
        return "esds"
    try:
        table = read_table(file, esds.COLUMNS, gold.COLUMNS, *answers.LAYOUTS, MTURK_COLUMNS)
    except MissingColumnsError as error:
        if error.layout in answers.LAYOUTS and error.found > len(error.layout) / 2:
            raise
        return "esds"
    if table.layout == MTURK_COLUMNS:
        return "answers" if mturk.holds_answers(read_batch_results(file)) else "esds"
    if table.layout in answers.LAYOUTS:
        return "answers"
    return "gold" if "event" in map(column_key, table.headings) else "esds"
