"""The lines of lists in plain text, Markdown and Word files."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from scriptloom.engine.files.records import Record
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import read_text
from scriptloom.engine.scripts.formats.step_text import without_marker

if TYPE_CHECKING:
    from markdown_it.token import Token

_RULE = re.compile(r"[-=_*]{3,}")
_HEADING = re.compile(r"\#+\s+(.*)")
_PICTURE = re.compile(r"\[(picture|object|\^e?\d+)\]")
_CHECKBOX = re.compile(r"^\[[ xX]?\]\s+")
_HTML_ITEM = re.compile(r"<li\b[^<>]*>((?:(?!</?(?:li|[ou]l)\b).)*)|<[ou]l\b", re.IGNORECASE | re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_FRONT_MATTER = re.compile(r"---\n(?:(?:[\w-]+:| ).*\n)+---\n")
_BREAK_TAG = re.compile(r"<br\s*/?>", re.IGNORECASE)


class ListLine(NamedTuple):
    """`marked` says that it had a bullet or a `number`. A `gap` ends an ESD, unless the numbers go on.

    A `title` is a heading that has no markup to prove it, so leaving it out takes a warning.
    """

    kind: Literal["text", "nested", "heading", "title", "gap"]
    text: str = ""
    marked: bool = False
    number: int | None = None


GAP = ListLine("gap")


def typed_line(file: SourceFile, place: int | None, raw: str) -> ListLine:
    text = _checked(file, place, raw)
    if not text or _RULE.fullmatch(text):
        return GAP
    if heading := _HEADING.fullmatch(text):
        return ListLine("heading", heading[1])
    return ListLine("text", *without_marker(text))


def plain_lines(file: SourceFile) -> list[ListLine]:
    """What is indented below an item goes on with it or, with a marker of its own, is nested in it."""
    lines: list[ListLine] = []
    item_indent: int | None = None
    text = read_text(file)
    skipped = found[0].count("\n") if (found := _FRONT_MATTER.match(text)) else 0
    for place, raw in enumerate(text.split("\n")[skipped:], skipped + 1):
        line = typed_line(file, place, raw)
        stands_alone = lines[-2:-1] in ([], [GAP]) and lines and not lines[-1].marked and lines[-1].text
        if stands_alone and raw.startswith("===") and line == GAP:
            lines[-1] = ListLine("title", lines[-1].text)
        indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
        # One space is a slip, or lines up 9. with 10.
        is_inside = line.kind == "text" and item_indent is not None and indent > item_indent + 1
        if not is_inside:
            lines.append(line)
            item_indent = indent if line.marked else None
        elif line.marked:
            lines.append(line._replace(kind="nested"))
        else:
            lines[-1] = lines[-1]._replace(text=_checked(file, place, f"{lines[-1].text} {line.text}"))
    return lines


def markdown_lines(file: SourceFile) -> list[ListLine]:
    """Front matter, pictures, fenced code and HTML other than lists are no steps."""
    from scriptloom.engine.files.markdown.parser import markdown_parser

    # Text copied from a web page has no-break spaces, which Markdown does not take for indentation.
    text = read_text(file).replace("\xa0", " ")
    source = ["", *text.split("\n")]
    lines: list[ListLine] = []
    # The open list items and other blocks, and the item whose first paragraph is still to come.
    around: list[str] = []
    item: Token | None = None
    for token in markdown_parser().parse(text):
        place = token.map[0] + 1 if token.map else 1
        if token.nesting > 0:
            around.append(token.type)
        elif token.nesting < 0:
            around.pop()
        depth = around.count("list_item_open")
        follows_blank = not source[place - 1].strip(" \t>")
        if token.type == "list_item_open":
            item = token
            lines += [GAP] * (depth == 1 and follows_blank)
        elif token.type == "hr" and not depth:
            lines.append(GAP)
        elif token.type == "code_block" and not depth:
            # People indent a whole list, and do not mean code by it.
            lines += [GAP, *(typed_line(file, place, raw) for raw in token.content.split("\n"))]
        elif token.type == "html_block" and not depth and not token.content.startswith("<!--"):
            for found in _HTML_ITEM.finditer(token.content):
                words = _checked(file, place, " ".join(_TAG.sub("", found[1] or "").split()))
                lines.append(GAP if found[1] is None else ListLine("text", words, True))
        elif token.type != "inline" or {"footnote_reference_open", "table_open"} & {*around}:
            continue
        elif depth:
            _add_to_item(lines, file, place, token, item, depth)
            item = None
        elif "heading_open" in around and (
            source[place].lstrip().startswith("#") or "\n" not in token.content
        ):
            lines.append(ListLine("heading", " ".join(_shown(token))))
        else:
            lines += [GAP] * follows_blank
            lines += (typed_line(file, place + n, raw) for n, raw in enumerate(_shown(token)) if raw.strip())
            # A rule right below several lines makes a heading of them, which nobody means.
            lines += [GAP] * ("heading_open" in around)
    return lines


def _add_to_item(
    lines: list[ListLine], file: SourceFile, place: int, inline: "Token", item: "Token | None", depth: int
) -> None:
    first, *rest = (_checked(file, place, raw) for raw in _shown(inline))
    if item:
        number = int(item.info) if item.info else None
        lines.append(ListLine("text" if depth == 1 else "nested", _CHECKBOX.sub("", first), True, number))
    elif first:
        # A further paragraph of an item says more about its step.
        lines.append(ListLine("nested", first))
    for text in filter(None, rest):
        # Markdown knows fewer markers than people type, such as "Step 3:" and "a)".
        if (line := typed_line(file, place, text)).marked:
            lines.append(line if line.number and depth == 1 else line._replace(kind="nested"))
        elif lines:
            lines[-1] = lines[-1]._replace(text=_checked(file, place, f"{lines[-1].text} {text}"))


def _shown(inline: "Token") -> list[str]:
    """The lines that a reader sees, without markup or text that is struck out."""
    text, struck = "", 0
    for token in inline.children or ():
        if token.type in ("s_open", "s_close"):
            struck += token.nesting
        elif token.type in ("softbreak", "hardbreak") or _BREAK_TAG.fullmatch(token.content):
            text += "\n"
        elif token.type in ("text", "code_inline", "math_inline") and not struck:
            text += token.content
    return [" ".join(line.split()) for line in text.split("\n")]


def word_lines(file: SourceFile) -> Iterator[ListLine]:
    """Word numbers its lists itself. Another list, or a paragraph between two items, starts another ESD."""
    from scriptloom.engine.files.word.paragraphs import read_paragraphs

    top_level, last_list, had_list = 0, "", False
    for paragraph in read_paragraphs(file):
        text = _PICTURE.sub("", paragraph.text)
        if any(cell.getnext() is not None for cell in paragraph.element.iterancestors("{*}tc")):
            raise file.error("the Word file has a table; copy that into a spreadsheet, or make it a list")
        if paragraph.is_heading:
            last_list = ""
            yield ListLine("heading", text.strip())
        elif not paragraph.list_id or not text.strip():
            # A picture on its own line does not interrupt a list.
            if text.strip() or not paragraph.text.strip():
                yield from [GAP] * bool(last_list)
                last_list = ""
                yield from (typed_line(file, None, raw) for raw in text.split("\n"))
        else:
            text = _checked(file, None, " ".join(text.split()))
            if last_list and paragraph.list_level > top_level:
                yield ListLine("nested", text, True)
                continue
            if paragraph.list_id != last_list and had_list:
                yield GAP
            top_level, last_list = paragraph.list_level, paragraph.list_id
            had_list = True
            yield ListLine("text", text, True)


def _checked(file: SourceFile, place: int | None, raw: str) -> str:
    return Record(file.name, place, {"thestep": raw.lstrip("\ufeff")}).optional("the step")
