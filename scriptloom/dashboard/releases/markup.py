"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

# Within a line, these can start emphasis, code, links, HTML, entities, table cells and formulas.
_INLINE = re.compile(r"[\\`*\[\]<>|~$#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
# At its start, these can begin a list, a rule or a heading's underline.
_OPENING = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=:]))")


def plain(text: str) -> str:
    """The text on one line, shown as it is."""
    return _OPENING.sub(r"\1\\", _INLINE.sub(r"\\\g<0>", " ".join(text.split())))


def paragraphs(text: str) -> list[str]:
    """Each line that is not blank becomes one."""
    return [plain(line) for line in text.splitlines() if line.strip()]


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def quotation(blocks: Iterable[str]) -> str:
    return "\n>\n".join(f"> {block}" for block in blocks)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def table(header: Sequence[str], rows: Iterable[Sequence[str]], *, numbers: bool = False) -> str:
    """With `numbers`, every column but the first is aligned to the right."""
    rule = ["---", *["---:" if numbers else "---"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))
