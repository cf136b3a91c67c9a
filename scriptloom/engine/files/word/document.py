"""A Word file as a text to simplify."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from scriptloom.engine.files.changes import Change, changed_text
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.word.edits import Replacement, replacements
from scriptloom.engine.files.word.package import Package, open_package
from scriptloom.engine.files.word.paragraphs import Paragraph, paragraphs_of
from scriptloom.engine.files.word.revisions import Reviser

_MARKS = {"note": "[^1]", "superscript": "^(…)", "subscript": "_(…)"}


class WordDocument:
    """`text` has the paragraphs with a blank line between them."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._paragraphs = _with_text(open_package(file))
        self._starts = list(accumulate((each.length + 2 for each in self._paragraphs), initial=0))
        self.text = "\n".join(f"{each.text}\n" for each in self._paragraphs)

    def warnings(self) -> list[str]:
        marks: Counter[str] = Counter()
        for paragraph in self._paragraphs:
            marks.update(paragraph.marks)
        return [
            f"plain text cannot hold {number:,} {kind}{'s' * (number > 1)}, marked as "
            + _MARKS.get(kind, f"[{kind}]")
            for kind, number in marks.items()
        ]

    def check(self, change: Change) -> None:
        index, local = self._locate(change)
        replacements(self._paragraphs[index], local)

    def text_with(self, changes: Iterable[Change]) -> Iterator[str]:
        return changed_text(self.text, changes)

    def file_with(self, changes: Iterable[Change], *, tracked: bool) -> bytes:
        """The author's own tracked changes stay, whether or not these are tracked."""
        by_paragraph = defaultdict(list)
        for index, local in map(self._locate, changes):
            by_paragraph[index].append(local)
        if not by_paragraph:
            return self._file.content
        # Revising cuts up the runs that `_paragraphs` points to, so it works on a copy.
        package = open_package(self._file)
        paragraphs, reviser = _with_text(package), Reviser(package.document, tracked=tracked)
        for index, local_changes in by_paragraph.items():
            for paragraph in filter(None, (paragraphs[index], paragraphs[index].fallback)):
                found: list[Replacement] = []
                for change in local_changes:
                    found += replacements(paragraph, change)
                reviser.revise(paragraph, found)
        return package.saved()

    def _locate(self, change: Change) -> tuple[int, Change]:
        index = bisect_right(self._starts, change.start) - 1
        offset = self._starts[index]
        return index, replace(change, start=change.start - offset, end=change.end - offset)


def _with_text(package: Package) -> list[Paragraph]:
    return [paragraph for paragraph in paragraphs_of(package) if paragraph.text.strip()]
