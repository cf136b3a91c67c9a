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
            run = self._run_of(paragraph, letter)
            if runs and _continues(runs[-1], run):
                runs[-1][-1].text += run[-1].text
            elif run is not None:
                runs.append(run)
        return runs

    def _run_of(self, paragraph: Paragraph, letter: Letter) -> Element | None:
        index = _index_at(paragraph, letter.model)
        piece = paragraph.pieces[index]
        if piece.node is None:
            if letter.is_copy:
                return None
            nearest = [*reversed(paragraph.pieces[:index]), *paragraph.pieces[index:]]
            piece = next((each for each in nearest if each.node is not None), piece)
        run = self._element("r")
        if piece.node is not None and child(piece.node.getparent(), "rPr") is not None:
            run.append(_properties(paragraph, piece, is_copy=letter.is_copy))
        if letter.is_copy and name_of(piece.node) != "t":
            run.append(deepcopy(piece.node))
        elif letter.text in _BREAKS:
            run.append(self._element(_BREAKS[letter.text]))
        else:
            run.append(self._element("t"))
            stored = piece.node.text[letter.model - piece.start] if letter.is_copy else letter.text
            _set_text(run[-1], without_controls(stored))
        return run

    def _insert(self, paragraph: Paragraph, replacement: Replacement, runs: list[Element]) -> None:
        is_before, beside = replacement.goes_before, replacement.beside
        edge = beside and (beside.first if is_before else beside.last)
        if edge is None or next(edge.iterancestors("{*}p"), None) is None:
            piece = paragraph.pieces[_index_at(paragraph, replacement.end - (not is_before))]
            edge, length = piece.node, replacement.end - piece.start
            if name_of(edge) == "t" and 0 < length < len(edge.text):
                tail = self._cut_text(edge, length)
                edge = tail if is_before else edge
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


def _properties(paragraph: Paragraph, piece: Piece, *, is_copy: bool) -> Element:
    properties = deepcopy(child(piece.node.getparent(), "rPr"))
    unwanted = ["rPrChange"]
    if not is_copy:
        unwanted.append("vertAlign")
        if is_symbol_font(attribute(child(properties, "rFonts"), "ascii")):
            unwanted.append("rFonts")
    # A second mention is no link, and must not look like one.
    is_styled_as_link = attribute(child(properties, "rStyle")) == "Hyperlink"
    if is_styled_as_link or any(
        each.what == "a link" and each.start <= piece.start < each.end for each in paragraph.ranges
    ):
        unwanted += _LOOK_OF_A_LINK
    properties[:] = [each for each in properties if name_of(each) not in unwanted]
    return properties


def _continues(run: Element, following: Element | None) -> bool:
    """Whether both hold text, with the same formatting."""
    if following is None or not name_of(run[-1]) == name_of(following[-1]) == "t":
        return False
    first, second = ([(each.tag, each.items()) for each in whole.iter()] for whole in (run, following))
    return first == second


def _set_text(node: Element, text: str) -> None:
    node.text = text
    node.set(_SPACE, "preserve")
