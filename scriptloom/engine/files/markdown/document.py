"""A Markdown file as a text to simplify."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

from markdown_it.token import Token

from scriptloom.engine.files.changes import HEADING, BlockedError, Change, changed_text
from scriptloom.engine.files.markdown.inline import Inline, read_inline
from scriptloom.engine.files.markdown.parser import markdown_parser
from scriptloom.engine.files.markdown.rewording import Part, reword

_LINE_END = re.compile(r"\r\n|\r|\n")
# A task's box and an alert's label stand at the start of a paragraph, and are no part of its sentence.
_LABEL = re.compile(r"\[[ xX]\] +|\[![A-Za-z]+\][+-]?\s+")
# Static site generators add these to Markdown, and the parser takes them for paragraphs.
_DIRECTIVE = re.compile(r"^\s*(?:\+\+\+|:::|!!! |\{[{%]|import .* from |export )", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Block:
    inline: Inline
    lines: list[tuple[int, int]]
    """Where each line starts, in the content and in the file."""
    obstacle: str

    def in_file(self, offset: int) -> int:
        start, start_in_file = self.lines[bisect_right(self.lines, offset, key=lambda line: line[0]) - 1]
        return start_in_file + offset - start


class MarkdownDocument:
    """`text` has what the headings and paragraphs show, with a blank line between them."""

    def __init__(self, source: str) -> None:
        self._source = source
        environment: dict[str, Any] = {}
        tokens = markdown_parser().disable("inline").parse(source, environment)
        self._references = environment.get("references", {})
        self._line_starts = [0, *(match.end() for match in _LINE_END.finditer(source)), len(source)]
        # Front matter in TOML, which the parser does not know.
        settings = re.match(r"\+\+\+\s.*?^\+\+\+", source, re.DOTALL | re.MULTILINE)
        self._blocks = [
            self._block(token, is_heading=opening.type == "heading_open")
            for opening, token in pairwise(tokens)
            if opening.type in ("paragraph_open", "heading_open")
            and token.content
            and not (settings and token.map and self._line_starts[token.map[0]] < settings.end())
        ]
        self._starts = list(accumulate((each.inline.length + 2 for each in self._blocks), initial=0))
        self.text = "\n".join(f"{each.inline.text}\n" for each in self._blocks)

    def warnings(self) -> list[str]:
        return []

    def check(self, change: Change) -> None:
        self._in_file(change)

    def text_with(self, changes: Iterable[Change]) -> Iterator[str]:
        """The Markdown itself. All but the changed sentences keeps its characters."""
        return changed_text(self._source, map(self._in_file, changes))

    def _block(self, token: Token, *, is_heading: bool) -> _Block:
        label = _LABEL.match(token.content)
        skipped = label.end() if label else 0
        obstacle = HEADING if is_heading else ""
        if _DIRECTIVE.search(token.content):
            obstacle = "the paragraph holds a template's directive"
        lines, start = [], -skipped
        content = token.content.split("\n")
        first, end = token.map or (0, 0)
        # The parser drops lines at the start that hold only white space, such as a no-break space.
        first = next((at for at in range(first, end) if self._find(content[0], at) >= 0), first)
        for number, line in enumerate(content, first):
            # The parser takes marks off the start of a line and turns its tabs to spaces, but keeps the rest.
            kept = line.lstrip(" \t")
            lines.append((start, self._find(kept, number) - len(line) + len(kept)))
            start += len(line) + 1
        return _Block(read_inline(token.content[skipped:], self._references), lines, obstacle)

    def _find(self, text: str, line: int) -> int:
        return self._source.rfind(text, *self._line_starts[line : line + 2])

    def _in_file(self, change: Change) -> Change:
        index = bisect_right(self._starts, change.start) - 1
        block, offset = self._blocks[index], self._starts[index]
        if block.obstacle:
            raise BlockedError(block.obstacle)
        local = replace(change, start=change.start - offset, end=change.end - offset)
        replaced, parts = reword(block.inline, local, self._references)

        def written(part: Part) -> str:
            if isinstance(part, str):
                return part
            return self._source[block.in_file(part.start) : block.in_file(part.stop)]

        return Change(
            block.in_file(replaced.start), block.in_file(replaced.stop), "".join(map(written, parts))
        )
