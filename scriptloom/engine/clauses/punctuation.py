"""Quotation marks, brackets and citations, read off the raw text."""

import re

from scriptloom.engine.clauses.values import Span

_BRACKETED_NOTE = r"\[(?:\d[\d\s,–-]{0,40}|[a-z]|\^\w{1,20}|note \d+|[a-z ]{1,20} needed)\]"
# After a word or a number, raised digits may be a power.
_RAISED_NOTE = r"(?<=[.,;:!?”\"])(?:[⁰¹²³⁴-⁹]{1,3}(?:[,⁻–-][⁰¹²³⁴-⁹]{1,3})*(?!\w)|\^\([^()]{1,20}\))"
# A note's number that lost its raised form, as in "closed.12 It".
_FLAT_NOTE = r"(?<=[a-z]{4}\.)\d{1,3}(?:[,–-]\d{1,3})*(?=\s+[A-Z]|$)"

CITATION = f"(?:{_BRACKETED_NOTE}|{_RAISED_NOTE}|{_FLAT_NOTE})"
LINK_TARGET = r"\]\((?:[^()\s]|\([^()\s]*\))*\)"
OPENING_TAG = r"<[a-zA-Z][a-zA-Z\d]*(?:\s[^<>]{0,200})?/?>"
CLOSING_TAG = r"</[a-zA-Z][a-zA-Z\d]*>"
SIGNS = r"[®™©†‡]+"
EMOJI = r"[\u200d\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]"
DASHES = frozenset({"-", "--", "---", "–", "—", "―"})
BRACKETS = {"(": ")", "[": "]", "{": "}"}
QUOTES = frozenset({'"', "'", "``", "''", "«", "»"})
"""As they appear in `Word.lower`, where curly marks are straight."""

_QUOTE = re.compile("[\"“”„«»'‘’]")
_ELISION = re.compile(r"(?:\d\d|em|til|tis|twas|cause|n|s|t|re|ve|ll|d|m)s?\b", re.IGNORECASE)
_OPENING_APOSTROPHE = re.compile(rf"(?<![^\s(])'(?!{_ELISION.pattern})(?=\w)")
_CLOSING_APOSTROPHE = re.compile(r"(?<=\S)'(?!\w)")
_BEFORE_OPENING = '([{—–-:*_"“'


def quotations(text: str, open_quote: str = "") -> tuple[list[Span], str]:
    """The outermost quotations with their marks, and the mark that is left open at the end, if any."""
    spans: list[Span] = []
    start = 0
    for match in _QUOTE.finditer(text):
        position = match.start()
        kind = "'" if match[0] in "'‘’" else '"'
        if not open_quote and _opens(text, position):
            open_quote, start = kind, position
        elif open_quote == kind and _closes(text, position):
            spans.append((start, position + 1))
            open_quote = ""
        elif not open_quote and not spans and kind == '"' and text[position - 1 : position] in ",.!?":
            # The text began in the middle of a quotation.
            spans.append((0, position + 1))
    if open_quote:
        spans.append((start, len(text)))
    return spans, open_quote


def is_balanced(text: str) -> bool:
    """Whether brackets, quotation marks, HTML tags and Markdown's marks all come in pairs."""
    return (
        all(text.count(opening) == text.count(closing) for opening, closing in BRACKETS.items())
        and sum(map(text.count, '"“”„«»')) % 2 == 0
        and (
            text.count("‘") <= text.count("’")
            and len(_OPENING_APOSTROPHE.findall(text)) <= len(_CLOSING_APOSTROPHE.findall(text))
        )
        and len(re.findall(OPENING_TAG, text)) == len(re.findall(CLOSING_TAG, text))
        and all(text.count(mark) % 2 == 0 for mark in ("`", "*", "**"))
        and len(re.findall(r"(?<!\w)_|_(?!\w)", text)) % 2 == 0
    )


def _opens(text: str, position: int) -> bool:
    mark, before, after = text[position], text[position - 1 : position], text[position + 1 : position + 2]
    if mark in "“„«":
        return True
    if mark in "”»’" or (mark != '"' and _ELISION.match(text, position + 1)):
        return False
    if not before:
        return True
    return (before.isspace() or before in _BEFORE_OPENING) and bool(after.strip())


def _closes(text: str, position: int) -> bool:
    mark, before, after = text[position], text[position - 1 : position], text[position + 1 : position + 2]
    if mark in "'’":
        is_possessive = before == "s" and after == " " and re.search(r"\S['’](?!\w)", text[position + 1 :])
        return bool(before.strip()) and not after.isalnum() and not is_possessive
    return mark in "”»" or (mark == '"' and not (before.isspace() and after.isalnum()))
