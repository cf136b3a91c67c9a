"""The text that Word shows of a document's body, and where each piece of it is stored."""

import re
from collections import Counter
from dataclasses import dataclass, field

from scriptloom.engine.files.records import without_controls
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.word.characters import is_symbol_font, shifted, symbol
from scriptloom.engine.files.word.package import Element, Package, attribute, child, name_of, open_package
from scriptloom.engine.files.word.styles import Styles, style_of

TRACKED_CHANGE = "a tracked change"

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_GRAPHICS = ("drawing", "pict", "object", "AlternateContent")
_CONTAINERS = {
    "hyperlink": "a link",
    "fldSimple": "a field",
    "sdt": "a content control",
    "ins": TRACKED_CHANGE,
    "moveTo": "a tracked move",
}
_RANGES = {"commentRange": "a comment's range", "bookmark": "a bookmark"}
# Word leaves these wherever the author last typed or copied.
_STRAY_BOOKMARK = re.compile("_GoBack|_Hlk")
_CODE = re.compile("[0-9A-Fa-f]{1,4}")
_FIXED_CONTROL = "a content control that is locked or filled in by Word"


@dataclass(frozen=True, slots=True)
class Piece:
    """`text` shows the characters of `node` one for one. With no node, it is a mark of ours."""

    start: int
    text: str
    node: Element | None


@dataclass(frozen=True, slots=True)
class Range:
    """Text that something is attached to, between the elements `first` and `last`."""

    start: int
    end: int
    what: str
    first: Element | None
    last: Element | None
    is_mark: bool = False


@dataclass(slots=True)
class Paragraph:
    """Paragraphs whose mark is deleted or hidden are one with the next. `element` is the last of them."""

    element: Element
    pieces: list[Piece] = field(default_factory=list)
    ranges: list[Range] = field(default_factory=list)
    points: list[tuple[int, str]] = field(default_factory=list)
    """Where something that shows no text belongs to the word beside it."""
    marks: Counter[str] = field(default_factory=Counter)
    """How many things of each kind have a mark in their place."""
    is_heading: bool = False
    list_id: str = ""
    """The same for all items of a list, and empty outside one."""
    list_level: int = 0
    fallback: "Paragraph | None" = None
    """Word stores a text box twice, the second time for older programs."""

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def length(self) -> int:
        return self.pieces[-1].start + len(self.pieces[-1].text) if self.pieces else 0


def read_paragraphs(file: SourceFile) -> list[Paragraph]:
    """In order, empty ones and those of tables and text boxes too, with tracked changes accepted."""
    return paragraphs_of(open_package(file))


def paragraphs_of(package: Package) -> list[Paragraph]:
    return _Reader(Styles(package.styles)).read(package.document)


def _is_fixed(control: Element) -> bool:
    """Word refills a bound control from its data on opening the file, which would undo a split."""
    is_filled = any(child(control, "sdtPr", name) is not None for name in ("dataBinding", "showingPlcHdr"))
    return is_filled or attribute(child(control, "sdtPr", "lock")) in ("contentLocked", "sdtContentLocked")


class _Reader:
    """Reads one story: the body, or a text box. Fields and ranges may run over several of its paragraphs."""

    def __init__(self, styles: Styles) -> None:
        self.styles = styles
        self.done: list[Paragraph] = []
        self.boxed: list[Paragraph] = []
        self.open: dict[tuple[str, str], tuple[int, Element | None]] = {}
        # For each open field, whether its result has begun. What comes before that is its code.
        self.fields: list[bool] = []
        self.notes: Counter[str] = Counter()
        self.style = ""

    def read(self, story: Element) -> list[Paragraph]:
        self.current = Paragraph(story)
        self._children(story)
        return self.done

    def _children(self, parent: Element) -> None:
        for element in parent:
            self._element(element)

    def _element(self, element: Element) -> None:
        name, start = name_of(element), self.current.length
        if name == "p":
            self._paragraph(element)
        elif name == "r":
            self._run(element)
        elif name in ("oMath", "oMathPara"):
            self._mark("equation", element)
        elif name in ("del", "moveFrom"):
            self.current.points.append((start, TRACKED_CHANGE))
        elif name.endswith("Start") and (what := _RANGES.get(name.removesuffix("Start"))):
            if not _STRAY_BOOKMARK.match(attribute(element, "name")):
                self.open[what, attribute(element, "id")] = start, element
        elif name.endswith("End") and (what := _RANGES.get(name.removesuffix("End"))):
            self._close((what, attribute(element, "id")), element)
        elif name == "sdt" and _is_fixed(element):
            key = _FIXED_CONTROL, str(id(element))
            self.open[key] = start, element
            self._children(element)
            self._close(key, element)
        elif not name.endswith("Pr") and name != "Fallback" and child(element, "trPr", "del") is None:
            paragraph = self.current
            self._children(element)
            if name in _CONTAINERS and paragraph is self.current:
                self._attach(start, _CONTAINERS[name], element, element)

    def _paragraph(self, element: Element) -> None:
        self.style = style_of(element)
        self._children(element)
        if self._runs_on(element):
            return
        for (what, _), (start, first) in self.open.items():
            self._attach(start, what, first, None)
        self.open = dict.fromkeys(self.open, (0, None))
        paragraph, numbering = self.current, self.styles.of_paragraph(element, "numPr")
        paragraph.element, paragraph.is_heading = element, self.styles.is_heading(element)
        if (list_id := attribute(child(numbering, "numId"))) not in ("", "0"):
            level = attribute(child(numbering, "ilvl"))
            paragraph.list_id, paragraph.list_level = list_id, int(level[:2]) if level.isdecimal() else 0
        self.done += [paragraph, *self.boxed]
        self.current, self.boxed = Paragraph(element), []

    def _runs_on(self, paragraph: Element) -> bool:
        properties = child(paragraph, "pPr")
        if properties is None:
            return False
        is_deleted = any(child(properties, "rPr", name) is not None for name in ("del", "moveFrom"))
        if not is_deleted and not self.styles.is_hidden(properties, self.style):
            return False
        return name_of(next(paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt"), None)) == "p"

    def _run(self, run: Element) -> None:
        start, is_hidden = self.current.length, self.styles.is_hidden(run, self.style)
        for node in run:
            if name_of(node) == "fldChar":
                self._field(node)
            elif not is_hidden and all(self.fields):
                self._content(run, node)
        if child(run, "rPr", "rPrChange") is not None:
            self._attach(start, TRACKED_CHANGE, run, run[-1])

    def _content(self, run: Element, node: Element) -> None:
        name, start = name_of(node), self.current.length
        if name == "t" and node.text:
            self._text(run, node, without_controls(node.text).replace("\n", " "))
        elif name in _CHARACTERS:
            self._add(_CHARACTERS[name], node)
            if attribute(node, "type") in ("page", "column"):
                self._attach(start, "a page break", node, node)
        elif name == "sym":
            code = attribute(node, "char")
            shown = symbol(attribute(node, "font"), int(code, 16)) if _CODE.fullmatch(code) else None
            if shown:
                self._positioned(run, node, shown)
            else:
                self._mark("symbol", node)
        elif name in ("footnoteReference", "endnoteReference"):
            self.notes[name] += 1
            prefix = "e" if name == "endnoteReference" else ""
            self._mark("note", node, f"[^{prefix}{self.notes[name]}]")
        elif name == "commentReference":
            self.current.points.append((start, "a comment's range"))
        elif name == "ruby":
            for base in node.iterchildren("{*}rubyBase"):
                self._children(base)
            self._attach(start, "a phonetic guide", node, node)
        elif (
            child(node, "Choice", "symEx") is not None and (emoji := child(node, "Fallback", "t")) is not None
        ):
            # Word stores an emoji twice, the second time as text.
            if len(emoji.text or "") == 1:
                self._add(emoji.text, node)
            else:
                self._mark("symbol", node)
        elif name in _GRAPHICS:
            self._graphic(node)

    def _text(self, run: Element, node: Element, text: str) -> None:
        font = attribute(self.styles.of_run(run, self.style, "rFonts"), "ascii")
        if is_symbol_font(font):
            symbols = [symbol(font, ord(each)) or "" for each in text]
            if not all(symbols):
                self._mark("symbol", node)
                return
            text = "".join(symbols)
        self._positioned(run, node, text)

    def _positioned(self, run: Element, node: Element, text: str) -> None:
        position = attribute(self.styles.of_run(run, self.style, "vertAlign"))
        if shown := shifted(text, position):
            self._add(shown, node)
            return
        start = self.current.length
        self._add("^(" if position == "superscript" else "_(", None)
        self._add(text, node)
        self._add(")", None)
        self._attach(start, f"a {position}", node, node)
        self.current.marks[position] += 1

    def _graphic(self, node: Element) -> None:
        forms = list(node) if name_of(node) == "AlternateContent" else [node]
        boxes = [self._text_boxes(form) for form in forms]
        if not any(boxes):
            # A floating picture has no place among the words.
            if next(node.iter("{*}anchor"), None) is None:
                self._mark("object" if name_of(node) == "object" else "picture", node)
            return
        self.boxed += boxes[0]
        for paragraph, fallback in zip(boxes[0], boxes[-1], strict=False):
            if fallback is not paragraph and fallback.text == paragraph.text:
                paragraph.fallback = fallback

    def _text_boxes(self, element: Element) -> list[Paragraph]:
        if name_of(element) == "txbxContent":
            return _Reader(self.styles).read(element)
        return [paragraph for each in element for paragraph in self._text_boxes(each)]

    def _field(self, node: Element) -> None:
        kind = attribute(node, "fldCharType")
        if kind == "begin":
            self.fields.append(False)
            self.open["a field", str(len(self.fields))] = self.current.length, node
        elif kind == "separate" and self.fields:
            self.fields[-1] = True
        elif kind == "end" and self.fields:
            self._close(("a field", str(len(self.fields))), node)
            self.fields.pop()

    def _close(self, key: tuple[str, str], last: Element) -> None:
        if key in self.open:
            start, first = self.open.pop(key)
            self._attach(start, key[0], first, last)

    def _attach(self, start: int, what: str, first: Element | None, last: Element | None) -> None:
        if start < self.current.length:
            self.current.ranges.append(Range(start, self.current.length, what, first, last))

    def _mark(self, kind: str, node: Element, mark: str = "") -> None:
        start = self.current.length
        self._add(mark or f"[{kind}]", None)
        what = f"an {kind}" if kind in ("equation", "object") else f"a {kind}"
        self.current.ranges.append(Range(start, self.current.length, what, node, node, is_mark=True))
        self.current.marks[kind] += 1

    def _add(self, text: str, node: Element | None) -> None:
        self.current.pieces.append(Piece(self.current.length, text, node))
