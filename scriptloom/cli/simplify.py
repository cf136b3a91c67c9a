"""`scriptloom simplify`."""

import codecs
import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from scriptloom.cli.streams import write_result, write_warning
from scriptloom.engine.clauses.values import KINDS, Kind, Method, Simplification
from scriptloom.engine.errors import InputError

if TYPE_CHECKING:
    from scriptloom.engine.files.documents import Document
    from scriptloom.engine.files.source import SourceFile

Format = Literal["text", "docx", "diff", "jsonl"]

_EXAMPLES: dict[Kind, str] = {
    "relative": "who, which",
    "coordination": "Ada sang, but Bob left",
    "verb-phrase": "Ada sang a song and left the room",
    "apposition": "Ada, a nurse, sings",
    "concession": "although, whereas",
}
_KINDS = ", ".join(f"{kind} ({_EXAMPLES[kind]})" if kind in _EXAMPLES else kind for kind in KINDS)
_WRITTEN_AT_ONCE = 16_000
# Escaped, since some readers of JSON Lines take these characters for line ends.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def simplify(
    file: Annotated[Path, Argument(metavar="FILE", help="Text, Markdown or .docx; - for standard input.")],
    lines: Annotated[bool, Option("--lines", help="Take each line as a text of its own.")] = False,
    method: Annotated[Method | None, Option(help="By default encoder, or the method of --weights.")] = None,
    threshold: Annotated[
        float | None,
        Option(min=0, max=1, metavar="T", help="The least confidence for a split. Each method has its own."),
    ] = None,
    split: Annotated[
        str,
        Option(metavar="KINDS", help=f"What to split: all, or some of these with commas between: {_KINDS}."),
    ] = "relative",
    output: Annotated[
        Format,
        Option(
            "--format",
            help="docx is the same Word file with tracked changes, diff shows the changed sentences, "
            "and jsonl lists the clauses.",
        ),
    ] = "text",
    accept_changes: Annotated[
        bool, Option("--accept-changes", help="With --format docx: write the splits as accepted changes.")
    ] = False,
    weights: Annotated[Path | None, Option(metavar="FILE", help="Refitted weights for the method.")] = None,
) -> None:
    """Split sentences at relative clauses, or with --split at more. Check the result where facts matter."""
    from scriptloom.cli.differences import differences
    from scriptloom.engine.clauses.analysis import analyse
    from scriptloom.engine.clauses.constructions.kinds import read_kinds
    from scriptloom.engine.clauses.document_changes import changes_in, fitted_to
    from scriptloom.engine.clauses.summary import Summary
    from scriptloom.engine.clauses.weights import read_weights
    from scriptloom.engine.clauses.whole_text import by_line, by_sentence
    from scriptloom.engine.files.source import read_path
    from scriptloom.engine.files.word.document import WordDocument
    from scriptloom.engine.language.english import text_warnings
    from scriptloom.engine.progress import share_progress

    kinds = read_kinds(split)
    source = read_path(file)
    _check_format(source, output, accept_changes)
    fitted = read_weights(weights) if weights else None
    summary = Summary()
    with share_progress("Simplifying") as progress:
        document = _opened(source, output, lines)
        text = document.text
        found = analyse(
            text,
            method=method,
            threshold=threshold,
            weights=fitted,
            kinds=kinds,
            lines=lines,
            progress=progress,
        )
        sentences = summary.counting(fitted_to(document, found))
        blocks: Iterator[bytes]
        if output == "docx" and isinstance(document, WordDocument):
            blocks = iter([document.file_with(changes_in(sentences), tracked=not accept_changes)])
        elif output == "text":
            blocks = _blocks(document.text_with(changes_in(sentences)), *_encoding_of(source))
        elif output == "diff":
            coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            blocks = _blocks(differences(sentences, coloured=coloured), b"", "utf-8")
        else:
            results = (by_line if lines else by_sentence)(text, sentences)
            blocks = _blocks((_as_line(each, kinds) for each in results), b"", "utf-8")
        # On a terminal the bar would draw over the result, so the result waits for it.
        held_back = b"".join(blocks) if sys.stdout.isatty() else b""
        for block in blocks:
            write_result(block)
    write_result(held_back)
    if held_back and not held_back.endswith(b"\n"):
        print(file=sys.stderr)
    if output != "docx":
        for warning in document.warnings():
            write_warning(f"{source.name}: {warning}; --format docx keeps the original")
    for warning in text_warnings(text, source.name):
        write_warning(warning)
    found_nothing = summary.sentences and not summary.split and not summary.held_back
    hint = " --split all looks for more than relative clauses." if kinds == ("relative",) else ""
    print(f"{summary}{hint if found_nothing else ''}", file=sys.stderr)


def _check_format(source: "SourceFile", output: Format, accept_changes: bool) -> None:
    from scriptloom.engine.files.documents import is_word

    if accept_changes and output != "docx":
        raise BadParameter("it goes with --format docx", param_hint="--accept-changes")
    if output == "docx" and not is_word(source):
        raise source.error("--format docx changes a Word file, and this is none; leave the option out")
    if output == "docx" and sys.stdout.isatty():
        raise InputError("a Word file cannot be shown on a terminal; add `> simplified.docx` to the command")


def _opened(source: "SourceFile", output: Format, lines: bool) -> "Document":
    from scriptloom.engine.files.documents import PlainDocument, is_word, open_document, open_unnamed
    from scriptloom.engine.files.text import decode

    if lines and not is_word(source):
        return PlainDocument(decode(source))
    # A program that pipes text in and reads JSON counts on getting the same characters back.
    if source.suffix or is_word(source) or output == "jsonl":
        return open_document(source)
    return open_unnamed(decode(source))


def _encoding_of(source: "SourceFile") -> tuple[bytes, str]:
    """The file's byte-order mark and encoding, so that what is not rewritten keeps its bytes."""
    from scriptloom.engine.files.archives import is_archive
    from scriptloom.engine.files.text import find_encoding

    if is_archive(source):
        return b"", "utf-8"
    # Python's utf-16 and utf-8-sig would write a mark before every piece.
    marks = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    for mark, encoding in marks.items():
        if source.content.startswith(mark):
            return mark, encoding
    return b"", find_encoding(source.content)


def _as_line(result: Simplification, kinds: tuple[Kind, ...]) -> str:
    clauses = [clause.to_json() for clause in result.clauses]
    value: dict[str, object] = {"text": result.text, "sentences": result.sentences, "clauses": clauses}
    if kinds != ("relative",):
        value["constructions"] = [each.to_json() for each in result.constructions]
    return json.dumps(value, ensure_ascii=False).translate(_LINE_SEPARATORS) + "\n"


def _blocks(pieces: Iterable[str], mark: bytes, encoding: str) -> Iterator[bytes]:
    block = bytearray(mark)
    for piece in pieces:
        block += piece.encode(encoding, errors="replace")
        if len(block) > _WRITTEN_AT_ONCE:
            yield bytes(block)
            block.clear()
    yield bytes(block)
