"""The files of the script engine. Readers take `SourceFile`s and raise `InputError`; writers return text."""

from scriptloom.engine.scripts.formats.answers import (
    answers_to_crowd_kit,
    answers_to_csv,
    known_answers,
    questions_to_csv,
    read_answers,
)
from scriptloom.engine.scripts.formats.columns import Columns
from scriptloom.engine.scripts.formats.corrections import (
    corrections_from_dict,
    corrections_to_dict,
    corrections_to_json,
    read_corrections,
)
from scriptloom.engine.scripts.formats.descript import esds_to_xml
from scriptloom.engine.scripts.formats.esds import esds_to_csv, read_esds
from scriptloom.engine.scripts.formats.file_kinds import Kind, detect_kind
from scriptloom.engine.scripts.formats.gold import gold_to_csv, read_gold, read_pairs
from scriptloom.engine.scripts.formats.read_result import Reading
from scriptloom.engine.scripts.formats.scripts import (
    read_scripts,
    script_from_dict,
    script_to_dict,
    scripts_to_csv,
    scripts_to_json,
    scripts_to_text,
)

__all__ = [
    "Columns",
    "Kind",
    "Reading",
    "answers_to_crowd_kit",
    "answers_to_csv",
    "corrections_from_dict",
    "corrections_to_dict",
    "corrections_to_json",
    "detect_kind",
    "esds_to_csv",
    "esds_to_xml",
    "gold_to_csv",
    "known_answers",
    "questions_to_csv",
    "read_answers",
    "read_corrections",
    "read_esds",
    "read_gold",
    "read_pairs",
    "read_scripts",
    "script_from_dict",
    "script_to_dict",
    "scripts_to_csv",
    "scripts_to_json",
    "scripts_to_text",
]
