"""What a paragraph of Markdown shows, and where each piece of that is written."""

import re
from dataclasses import dataclass, field
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from scriptloom.engine.files.markdown.parser import markdown_parser

_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_WRAPPERS = {"em": "emphasis", "strong": "emphasis", "s": "struck-out text", "link": "a link"}
_TAGS = {"a": "a link", "code": "code", "kbd": "code", "samp": "code"}
_ATOMS = {
    "code_inline": ("code", ""),
    "image": ("a picture", "[picture]"),
    "math_inline": ("an equation", "[equation]"),
    "footnote_ref": ("a note", ""),
    "html_inline": ("HTML", "[markup]"),
}


@dataclass(eq=False, slots=True)
class Wrapper:
    """Emphasis, a link or a pair of tags, around the shown text from `start` to `end`."""

    what: str
    opening: range
    start: int
    closing: range = range(0)
    end: int = 0


@dataclass(eq=False, slots=True)
class Piece:
    """Shown text. Plain text is written as it is shown; an atom, such as code, is written as a whole."""

    start: int
    text: str
    source: range
    wrappers: tuple[Wrapper, ...]
    atom: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(slots=True)
class Inline:
    """Sources are ranges of `content`: the paragraph without the marks of its list or quotation."""

    content: str
    pieces: list[Piece] = field(default_factory=list)
    open: tuple[Wrapper, ...] = ()

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def length(self) -> int:
        return self.pieces[-1].end if self.pieces else 0

    def add(self, text: str, source: range, atom: str = "") -> None:
        last = self.pieces[-1] if self.pieces else None
        if last and not atom and not last.atom and last.source.stop == source.start:
            last.text, last.source = last.text + text, range(last.source.start, source.stop)
        elif text:
            self.pieces.append(Piece(self.length, text, source, self.open, atom))

    def begin(self, what: str, source: range) -> None:
        self.open = (*self.open, Wrapper(what, source, self.length))

    def finish(self, source: range) -> None:
        wrapper, self.open = self.open[-1], self.open[:-1]
        wrapper.closing, wrapper.end = source, self.length
        if wrapper.start == wrapper.end:
            self.add("[markup]", range(wrapper.opening.start, source.stop), wrapper.what)

    def break_line(self, source: range) -> None:
        start = source.start
        if self.pieces and not (last := self.pieces[-1]).atom and last.source.stop == start:
            last.text = last.text.rstrip(" ")
            start = last.source.start + len(last.text)
            last.source = range(last.source.start, start)
            if not last.text:
                self.pieces.pop()
        is_hard = self.content.startswith(("  ", "\\"), start)
        self.add("\n" if is_hard else " ", range(start, source.stop), "a line break")


def read_inline(content: str, references: dict[str, object]) -> Inline:
    """`references` are the document's link definitions, as the block parser found them."""
    tokens = _parser().parseInline(content, {"references": references})[0].children or []
    inline, tags = Inline(content), _paired_tags(tokens)
    stops = _stops(tokens, len(content))
    position, is_autolink = 0, False
    for index, token in enumerate(tokens):
        kind, _, side = token.type.rpartition("_")
        source = range(position, stops[index])
        if token.type == "position":
            position = token.meta["at"]
        elif token.markup == "autolink":
            is_autolink = side == "open"
            if is_autolink:
                inline.add(content[position + 1 : source.stop - 1], source, "a link")
        elif is_autolink:
            continue
        elif token.type == "text":
            inline.add(token.content, range(position, position + len(token.content)))
            position += len(token.content)
        elif kind in _WRAPPERS:
            if kind != "link":
                source = range(position, position + len(token.markup))
            elif side == "open":
                source = range(position, position + 1)
            inline.begin(_WRAPPERS[kind], source) if side == "open" else inline.finish(source)
            position = source.stop
        else:
            if index in tags:
                inline.begin(tags[index], source) if tags[index] else inline.finish(source)
            elif token.type in ("softbreak", "hardbreak"):
                inline.break_line(source)
            else:
                what, mark = _ATOMS.get(token.type, ("a character", token.content))
                inline.add(mark or " ".join(content[position : source.stop].split()), source, what)
            position = source.stop
    return inline


@cache
def _parser() -> MarkdownIt:
    parser = markdown_parser().disable("text_join")
    parser.inline.ruler.before("text", "position", _note_position)
    return parser


def _note_position(state: StateInline, silent: bool) -> bool:
    """A rule that matches nothing. Tokens have no offsets, so it puts a token with one before each."""
    if not silent:
        state.push("position", "", 0).meta = {"at": state.pos, "limit": state.posMax}
    return False


def _stops(tokens: list[Token], length: int) -> list[int]:
    """For each token, where the next step of the parser began, or where the link's text ends."""
    limits, enclosing = [], [length]
    for index, token in enumerate(tokens):
        if token.type == "link_close" and token.markup != "autolink":
            enclosing.pop()
        limits.append(enclosing[-1])
        if token.type == "link_open" and token.markup != "autolink":
            enclosing.append(tokens[index + 1].meta.get("limit", length))
    stops, following = [], length
    for token, limit in zip(reversed(tokens), reversed(limits), strict=True):
        stops.append(min(following, limit))
        if token.type == "position":
            following = token.meta["at"]
    return stops[::-1]


def _paired_tags(tokens: list[Token]) -> dict[int, str]:
    """By index, what each opening tag starts, and nothing for its closing tag. Only tidy pairs count."""
    paired: dict[int, str] = {}
    waiting: list[tuple[str, int]] = []
    for index, token in enumerate(tokens):
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        if token.nesting > 0:
            waiting.append(("", index))
        elif token.nesting < 0:
            while waiting and waiting.pop()[0]:
                pass
        elif tag and not tag[1]:
            waiting.append((tag[2].lower(), index))
        elif tag and waiting and waiting[-1][0] == tag[2].lower():
            name, opening = waiting.pop()
            paired |= {opening: _TAGS.get(name, "an HTML element"), index: ""}
    return paired
