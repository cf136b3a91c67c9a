"""Changed sentences, before and after."""

from collections.abc import Iterable, Iterator

from typer import style

from scriptloom.engine.clauses.values import Sentence
from scriptloom.engine.files.changes import Alignment
from scriptloom.engine.files.records import without_controls


def differences(sentences: Iterable[Sentence], *, coloured: bool) -> Iterator[str]:
    """Two lines for each changed sentence, with a blank line between the pairs."""
    gap = ""
    for sentence in sentences:
        if sentence.simplified == sentence.text:
            continue
        old, new = (" ".join(without_controls(text).split()) for text in (sentence.text, sentence.simplified))
        if coloured:
            edits = Alignment(old, new).edits()
            yield gap + _coloured("-", old, [(each.start, each.end) for each in edits], "red")
            yield _coloured("+", new, [(each.new_start, each.new_end) for each in edits], "green")
        else:
            yield f"{gap}- {old}\n+ {new}\n"
        gap = "\n"


def _coloured(sign: str, text: str, changed: list[tuple[int, int]], colour: str) -> str:
    line, position = style(f"{sign} ", fg=colour), 0
    for start, end in changed:
        line += text[position:start] + style(text[start:end], fg=colour, bold=True)
        position = end
    return f"{line}{text[position:]}\n"
