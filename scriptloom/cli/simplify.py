"""`scriptloom simplify`."""

import codecs
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from scriptloom.cli.streams import write_result
from scriptloom.engine.clauses.values import Method, Simplification

if TYPE_CHECKING:
    from scriptloom.engine.files.source import SourceFile

_WRITTEN_AT_ONCE = 16_000
# Escaped, since some readers of JSON Lines take these characters for line ends.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def simplify(
    file: Annotated[Path, Argument(metavar="FILE", help="Text, Markdown or .docx; - for standard input.")],
    lines: Annotated[bool, Option("--lines", help="Take each line as a text of its own.")] = False,
    method: Annotated[Method, Option(help="accurate needs the extra of that name.")] = "hybrid",
    threshold: Annotated[
        float | None,
        Option(min=0, max=1, metavar="T", help="The least confidence for a split. Each method has its own."),
    ] = None,
    output: Annotated[Literal["text", "jsonl"], Option("--format", help="jsonl lists the clauses.")] = "text",
    weights: Annotated[Path | None, Option(metavar="FILE", help="Refitted weights for the method.")] = None,
) -> None:
    """Make sentences of relative clauses, where that is safe."""
    from scriptloom.engine.clauses.analysis import analyse
    from scriptloom.engine.clauses.weights import read_weights
    from scriptloom.engine.clauses.whole_text import by_line, by_sentence, splice
    from scriptloom.engine.files.documents import read_document
    from scriptloom.engine.files.source import read_path
    from scriptloom.engine.progress import share_progress

    source = read_path(file)
    text = read_document(source)
    fitted = read_weights(weights) if weights else None
    with share_progress("Simplifying") as progress:
        sentences = analyse(
            text, method=method, threshold=threshold, weights=fitted, lines=lines, progress=progress
        )
        if output == "text":
            blocks = _blocks(splice(text, (0, len(text)), sentences), *_encoding_of(source))
        else:
            blocks = _blocks(
                map(_as_line, (by_line if lines else by_sentence)(text, sentences)), b"", "utf-8"
            )
        # On a terminal the bar would draw over the result, so the result waits for it.
        held_back = b"".join(blocks) if sys.stdout.isatty() else b""
        for block in blocks:
            write_result(block)
    write_result(held_back)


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


def _as_line(result: Simplification) -> str:
    clauses = [clause.to_json() for clause in result.clauses]
    value = {"text": result.text, "sentences": result.sentences, "clauses": clauses}
    return json.dumps(value, ensure_ascii=False).translate(_LINE_SEPARATORS) + "\n"


def _blocks(pieces: Iterable[str], mark: bytes, encoding: str) -> Iterator[bytes]:
    block = bytearray(mark)
    for piece in pieces:
        block += piece.encode(encoding, errors="replace")
        if len(block) > _WRITTEN_AT_ONCE:
            yield bytes(block)
            block.clear()
    yield bytes(block)
