"""What coordinated clauses and coordinated verb phrases have in common."""

from collections.abc import Iterator

from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.word_lists import COORDINATORS


def series_in(syntax: Syntax) -> Iterator[tuple[int, list[int]]]:
    """Each main clause, with the heads joined to it by one conjunction: B and C in "A, B, and C"."""
    for first in syntax.main_clauses:
        members: list[int] = []
        for child in syntax.children(first, "conj", "parataxis", "advcl"):
            links = syntax.links(child)
            is_joined = syntax.relation(child) == "conj"
            if child < first or not (is_joined or (links and syntax.finite_verb(child) is not None)):
                continue
            if not links and syntax.mark_before(syntax.below(child)[0]) == ";":
                continue
            members.append(child)
            if links:
                if syntax.lower(links[0]) in COORDINATORS:
                    yield first, members
                members = []


def _length(syntax: Syntax, first: int, end: int) -> int:
    """The number of words from `first` up to `end`."""
    return sum(not word.is_punctuation for word in syntax.words[first:end])


def shortest_part(syntax: Syntax, first: int, members: list[int]) -> int:
    starts = [syntax.below(each)[0] for each in (first, *members)]
    ends = [*starts[1:], syntax.below(members[-1])[-1] + 1]
    links = [len(syntax.links(each)) for each in (first, *members)]
    return min(_length(syntax, start, end) - own for start, end, own in zip(starts, ends, links, strict=True))
