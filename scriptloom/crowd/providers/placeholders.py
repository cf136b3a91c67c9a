"""Telling an id from the placeholder that a survey tool should have replaced with one."""

import re
from urllib.parse import unquote

# No id is longer, and the patterns take quadratic time.
_LONGEST = 200
_TEMPLATE = re.compile(
    r"""
    [{}]                             # {{%PROLIFIC_PID%}}, ${e://Field/ResponseID}, {TOKEN}, also if cut short
    | e://                           # Qualtrics' piped text without its braces
    | %[a-z_][\w.-]*%                # %SURVEY_CODE%
    | \*\|.*\|\*                     # *|UNIQID|*
    | ^\[.*\]$ | ^<+[^<>]*>+$ | ^«.*»$  # [record-id], [object Object], <id>, a mail merge's field
    | ^([@\#]+|__)[\w.-]+\1$         # @id@, ##id##, __ID__
    | ^[$:][a-z_]\w*$                # $id, :id
    | ^x{3,}$ | ^[-_.…?*]+$          # xxxxx, ..., ???
    """,
    re.VERBOSE | re.IGNORECASE,
)
# The name of the field, in place of its value. Matched in lower case, with only letters and digits left.
_FIELD_NAME = re.compile(
    r"(insert|enter|your|my|the)*"
    r"((prolific|mturk|worker|participant|respondent|response|subject|user|session|study|assignment|hit|survey"
    r"|panel|record|unique|external)*(id|pid|uid)|worker|participant|surveycode|placeholder)(here)?"
)
# What programs print for a missing value. Case counts, since Nan and Nil are also names.
_MISSING = {"undefined", "UNDEFINED", "null", "Null", "NULL", "None", "none", "nil", "NaN", "nan", "NA"}
_MISSING |= {"N/A", "n/a", "#N/A", "#REF!", "#VALUE!", "#NAME?"}


def is_placeholder(text: str) -> bool:
    """Also where the link was percent-encoded once too often."""
    return any(_looks_unfilled(form.strip()[:_LONGEST]) for form in {text, unquote(text)})


def _looks_unfilled(text: str) -> bool:
    letters = re.sub(r"[\W_]", "", text).lower()
    return bool(text in _MISSING or _TEMPLATE.search(text) or _FIELD_NAME.fullmatch(letters))
