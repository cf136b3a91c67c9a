"""One row of a table or one XML element: named cells that know their place in the file."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.limits import MAX_NAME_LENGTH, MAX_NUMBER, MAX_STEP_LENGTH

# Spreadsheets and data frames write 3 as 3.0, 3,00 or 3.000e+00. Three zeros alone could mean thousands.
_WHOLE_NUMBER = re.compile(r"\+?\d+([.,]00?)?|\d([.,]\d+)?[eE]\+?0?\d")
_ZERO_FRACTION = re.compile(r"([0-9]+)[.,]00?")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")
_SURROGATES = re.compile("[\ud800-\udfff]")
# Excel translates the names of its errors: #NAME? is #NOM? in French.
_SPREADSHEET_ERROR = re.compile(r"#[¿¡]?[A-ZÄÖÜ/0_]{3,12}[?!]|#N/[ABD]|#NV|Err:5[0-9]{2}")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


@dataclass(frozen=True, slots=True)
class Unusable:
    """A cell that is no text. It is an error only if a reader needs that cell.

    `stand_in` is written for it where a table is shown, or saved as text.
    """

    cause: str
    stand_in: str = ""


DATE = Unusable(
    "was turned into a date by the spreadsheet; format the column as text and type it again", "#DATE!"
)
NO_VALUE = Unusable(
    "holds a formula with no stored value; open the workbook in a spreadsheet program and save it again",
    "#FORMULA!",
)
_BY_STAND_IN = {cell.stand_in: cell for cell in (DATE, NO_VALUE)}

Cell = str | Unusable


@dataclass(frozen=True, slots=True)
class Record:
    """Cells are keyed by `column_key`. Each getter raises an `InputError` that names the file and line."""

    file: str
    line: int | None
    cells: Mapping[str, Cell]

    def error(self, cause: str) -> InputError:
        return InputError(cause, file=self.file, line=self.line)

    def has(self, column: str) -> bool:
        return column_key(column) in self.cells

    def optional(self, column: str, *, limit: int = MAX_STEP_LENGTH, verbatim: bool = False) -> str:
        """The cell's text, trimmed and with plain spaces; empty if there is none.

        A spreadsheet's error, such as #NAME?, is text only with `verbatim`.
        """
        cell = self.cells.get(column_key(column), "")
        if isinstance(cell, Unusable):
            raise self.error(f"{column} {cell.cause}")
        if not cell.isprintable():
            if _SURROGATES.search(cell):
                raise self.error(f"{column} holds half of a Unicode character; save the file as UTF-8")
            cell = without_controls(cell).replace("\xa0", " ")
        text = cell.strip()
        if is_spreadsheet_error(text) and not verbatim:
            raise self.error(f"{column} {_BY_STAND_IN.get(text, spreadsheet_error(text)).cause}")
        if len(text) > limit:
            raise self.error(f"{column} has {len(text):,} characters, and the limit is {limit:,}")
        return text

    def text(self, column: str, *, limit: int = MAX_STEP_LENGTH, verbatim: bool = False) -> str:
        if text := self.optional(column, limit=limit, verbatim=verbatim):
            return text
        raise self.error(f"{column} is empty; fill it in")

    def name(self, column: str) -> str:
        """A name or id, in the one spelling by which other files can refer to it."""
        if name := clean_name(self.optional(column, limit=MAX_NAME_LENGTH)):
            return name
        raise self.error(f"{column} is empty; fill it in")

    def number(self, column: str) -> int:
        text = self.text(column)
        number = whole_number(text)
        if number is None:
            raise self.error(f"{column} must be a whole number from 0 to {MAX_NUMBER}, not {quoted(text)}")
        return number


def is_spreadsheet_error(text: str) -> bool:
    return bool(_SPREADSHEET_ERROR.fullmatch(text))


def spreadsheet_error(text: str) -> Unusable:
    return Unusable(
        f"holds the spreadsheet error {text}: a formula failed, or text that starts with -, + or = was "
        "taken for one; format the column as text and type it again",
        text,
    )


@lru_cache(maxsize=4096)
def column_key(heading: str) -> str:
    """`Source ESD`, `source_esd` and `sourceEsd` are one column."""
    return "".join(filter(str.isalnum, heading[:MAX_NAME_LENGTH].casefold()))


@lru_cache(maxsize=4096)
def clean_name(name: str) -> str:
    """Drop the differences that nobody can see, and the `.0` that a spreadsheet adds to a number."""
    name = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", without_controls(name))).split())
    name = _SURROGATES.sub("\ufffd", name)
    number = _ZERO_FRACTION.fullmatch(name)
    return number[1] if number else name


def whole_number(text: str) -> int | None:
    if len(text) > 30 or not _WHOLE_NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() and number <= MAX_NUMBER else None


def without_controls(text: str) -> str:
    """Spaces for the characters that XML, PostgreSQL or a terminal would not take as text."""
    return _CONTROLS.sub(" ", text)


def quoted(text: str) -> str:
    """A user's text, short and on one line, for a message."""
    return repr(text if len(text) <= 60 else text[:59] + "…")
