"""Writing replacements into a document's XML, as tracked changes or outright."""

from bisect import bisect_right
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from scriptloom.engine.files.records import without_controls
from scriptloom.engine.files.word.characters import is_symbol_font
from scriptloom.engine.files.word.edits import Letter, Replacement
from scriptloom.engine.files.word.package import Element, attribute, child, name_of, qualified
from scriptloom.engine.files.word.paragraphs import Paragraph, Piece

AUTHOR = "Scriptloom"

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_BREAKS = {"\t": "tab", "\n": "br"}
_LOOK_OF_A_LINK = ("rStyle", "color", "u")


class Reviser:
    def __init__(self, document: Element, *, tracked: bool) -> None:
        self._document, self._tracked = document, tracked
        taken = (each.get(self._name("id"), "") for each in document.iter("{*}*"))
        # Revisions in notes and headers are numbered along with these, so leave room for theirs.
        self._ids = count(max((int(each[:9]) for each in taken if each.isdecimal()), default=0) + 100_000)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def revise(self, paragraph: Paragraph, replacements: list[Replacement]) -> None:
        """Takes all of the paragraph's replacements at once and in order, since its runs get cut."""
        new_runs = [self._new_runs(paragraph, each.letters) for each in replacements]
        # A run that is cut keeps its head, so working backwards leaves the earlier offsets true.
        for replacement, runs in reversed(list(zip(replacements, new_runs, strict=True))):
            if runs:
                self._insert(paragraph, replacement, runs)
            first, last = _index_at(paragraph, replacement.start), _index_at(paragraph, replacement.end - 1)
            if replacement.start < replacement.end:
                for piece in reversed(paragraph.pieces[first : last + 1]):
                    self._delete(piece, replacement.start - piece.start, replacement.end - piece.start)

    def _new_runs(self, paragraph: Paragraph, letters: list[Letter]) -> list[Element]:
        runs: list[Element] = []
        for letter in letters:
            piece = paragraph.pieces[_index_at(paragraph, letter.model)]
            if piece.node is None and letter.is_copy:
                continue  # A mark of ours, as in "^(abc)".
            run = self._run_of(paragraph, piece, letter)
            if runs and _continues(runs[-1], run):
                runs[-1][-1].text += run[-1].text
            else:
                runs.append(run)
        return runs

    def _run_of(self, paragraph: Paragraph, piece: Piece, letter: Letter) -> Element:
        if piece.node is None:
            stored = (each for each in paragraph.pieces if each.node is not None)
            piece = min(stored, key=lambda each: abs(each.start - letter.model), default=piece)
        node: Element = piece.node
        run = self._element("r")
        if node is not None and (properties := child(node.getparent(), "rPr")) is not None:
            run.append(_copied(properties, is_link=_is_link(paragraph, piece), is_new=not letter.is_copy))
        if letter.is_copy and name_of(node) != "t":
            run.append(deepcopy(node))
        elif letter.text in _BREAKS:
            run.append(self._element(_BREAKS[letter.text]))
        else:
            run.append(self._element("t"))
            text = node.text[letter.model - piece.start] if letter.is_copy else letter.text
            _set_text(run[-1], without_controls(text))
        return run

    def _edge(self, paragraph: Paragraph, replacement: Replacement) -> Element:
        """The element that new runs go next to."""
        is_before = replacement.goes_before
        if beside := replacement.beside:
            edge = beside.first if is_before else beside.last
            if edge is not None and next(edge.iterancestors("{*}p"), None) is not None:
                return edge
        piece = paragraph.pieces[_index_at(paragraph, replacement.end - (not is_before))]
        length = replacement.end - piece.start
        if piece.node is not None and name_of(piece.node) == "t" and 0 < length < len(piece.node.text):
            tail = self._cut_text(piece.node, length)
            return tail if is_before else piece.node
        return piece.node

    def _insert(self, paragraph: Paragraph, replacement: Replacement, runs: list[Element]) -> None:
        edge, is_before = self._edge(paragraph, replacement), replacement.goes_before
        if name_of(edge.getparent()) == "r":
            edge = self._alone(edge)
        # One insertion cannot hold another, so the author's is cut in two.
        if self._tracked and name_of(edge.getparent()) == "ins":
            self._cut_before(edge if is_before else edge.getnext())
            edge = edge.getparent()
        if self._tracked:
            insertion = self._revision("ins")
            insertion.extend(runs)
            runs = [insertion]
        position = edge.getparent().index(edge) + (not is_before)
        edge.getparent()[position:position] = runs

    def _delete(self, piece: Piece, start: int, end: int) -> None:
        node = piece.node
        if node is None:
            return
        if name_of(node) == "t":
            if end < len(node.text):
                self._cut_text(node, end)
            if start > 0:
                node = self._cut_text(node, start)
        run = self._alone(node)
        if not self._tracked:
            run.getparent().remove(run)
            return
        if name_of(node) == "t":
            node.tag = self._name("delText")
        following = run.getnext()
        if name_of(following) == "del" and attribute(following, "date") == self._date:
            following.insert(0, run)
        else:
            run.addprevious(deletion := self._revision("del"))
            deletion.append(run)

    def _cut_text(self, node: Element, length: int) -> Element:
        node.addnext(tail := self._element("t"))
        _set_text(tail, node.text[length:])
        _set_text(node, node.text[:length])
        return tail

    def _alone(self, node: Element) -> Element:
        """The run of this node, after cutting off all else that it held."""
        self._cut_before(node.getnext())
        self._cut_before(node)
        return node.getparent()

    def _cut_before(self, node: Element | None) -> None:
        """Move the node and all that follows it into a twin of their parent."""
        if node is None or node.getprevious() is None or name_of(node.getprevious()) == "rPr":
            return
        parent = node.getparent()
        twin = parent.makeelement(parent.tag, parent.attrib)
        twin.extend(map(deepcopy, parent.iterchildren("{*}rPr")))
        for revision in twin.iter("{*}ins", "{*}rPrChange"):
            revision.set(self._name("id"), str(next(self._ids)))
        parent.addnext(twin)
        twin.extend([node, *node.itersiblings()])

    def _revision(self, name: str) -> Element:
        revision = self._element(name)
        for key, value in (("id", str(next(self._ids))), ("author", AUTHOR), ("date", self._date)):
            revision.set(self._name(key), value)
        return revision

    def _element(self, name: str) -> Element:
        return self._document.makeelement(self._name(name))

    def _name(self, name: str) -> str:
        return qualified(self._document, name)


def _index_at(paragraph: Paragraph, offset: int) -> int:
    return bisect_right(paragraph.pieces, offset, key=lambda piece: piece.start) - 1


def _is_link(paragraph: Paragraph, piece: Piece) -> bool:
    return any(each.what == "a link" and each.start <= piece.start < each.end for each in paragraph.ranges)


def _copied(properties: Element, *, is_link: bool, is_new: bool) -> Element:
    """A run's formatting, for a copy of its words or for new words beside it."""
    unwanted = ["rPrChange"]
    if is_new:
        unwanted.append("vertAlign")
        if is_symbol_font(attribute(child(properties, "rFonts"), "ascii")):
            unwanted.append("rFonts")
    # A second mention is no link, and must not look like one.
    if is_link or attribute(child(properties, "rStyle")) == "Hyperlink":
        unwanted += _LOOK_OF_A_LINK
    copy = deepcopy(properties)
    copy[:] = [each for each in copy if name_of(each) not in unwanted]
    return copy


def _continues(run: Element, following: Element) -> bool:
    """Whether both hold text, with the same formatting."""
    first, second = ([(each.tag, each.items()) for each in whole.iter()] for whole in (run, following))
    return name_of(run[-1]) == "t" and first == second


def _set_text(node: Element, text: str) -> None:
    node.text = text
    node.set(_SPACE, "preserve")
