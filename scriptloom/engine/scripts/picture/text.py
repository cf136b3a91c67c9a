"""The look of a picture, and users' text made fit for one."""

import textwrap
import unicodedata

INK = "#1f2933"
MUTED = "#52606d"
LINE = "#aab4be"
ACCENT = "#0f6b6b"
WASH = "#e6f3f2"
FONT = "Helvetica,Arial,sans-serif"
TITLE_SIZE = 18
FONT_SIZE = 13
NOTE_SIZE = 11


def text_width(line: str, size: float) -> float:
    """In points, and on the generous side, since the reader's font is not known."""
    return size * sum(map(_ems, line))


def wrapped(text: str, length: int) -> list[str]:
    """The text in lines of about equal length."""
    text = printable(text)
    count = len(textwrap.wrap(text, length))
    longest_word = min(length, max(map(len, text.split()), default=1))
    wrappings = (textwrap.wrap(text, width) for width in range(longest_word, length + 1))
    return next(lines for lines in wrappings if len(lines) <= count) or [" "]


def printable(text: str) -> str:
    """One line, without the characters that XML forbids."""
    kept = (" " if unicodedata.category(letter) in {"Cc", "Cs", "Cn"} else letter for letter in text)
    return " ".join("".join(kept).split())


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def count_of(count: int, both: int) -> str:
    """For an arrow. One that a researcher has drawn may have no ESD to count."""
    return f"{count:,} of {both:,}" if both else ""


def _ems(letter: str) -> float:
    if letter in "mwMW%@…" or unicodedata.east_asian_width(letter) in {"W", "F"}:
        return 1
    if letter in " fijlrtI.,:;'()":
        return 0.36
    return 0.75 if letter.isupper() else 0.62
