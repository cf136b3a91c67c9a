"""What a dependency tree says of a clause."""

from dataclasses import dataclass

from scriptloom.engine.clauses.candidates import FARTHEST_END
from scriptloom.engine.clauses.openings import Opening, joins_another
from scriptloom.engine.clauses.trees import Parse, Tree
from scriptloom.engine.clauses.values import Words, last_word_before


@dataclass(frozen=True, slots=True)
class Reading:
    """One tree's view of one clause."""

    tree: Tree
    head: int
    relation: str
    last: int
    frontier: tuple[int, ...]
    """The word before the clause and the words above it: all that a clause can hang from."""


@dataclass(frozen=True, slots=True)
class View:
    """One parser's first choice, and the readings of its rival trees."""

    name: str
    words: Words
    best: Reading
    rivals: tuple[Reading, ...]


def view_of(name: str, parse: Parse, opening: Opening) -> View:
    words = parse.words
    rivals = tuple(_read(tree, words, opening) for tree in parse.rivals)
    return View(name, words, _read(parse.tree, words, opening), rivals)


def namesakes(tree: Tree, index: int, limit: int) -> set[int]:
    """The word, and the words before `limit` that name the same thing or are listed with it."""
    group = {index}
    while tree.relations[index] in ("appos", "compound") and tree.heads[index] < limit:
        index = tree.heads[index]
        group.add(index)
    for other in range(index + 1, limit):
        if tree.heads[other] in group and tree.relations[other] in ("appos", "conj"):
            group.add(other)
    return group


def clause_top(tree: Tree, opening: Opening) -> int:
    """The word of the clause that hangs from a word outside it."""
    heads, top = tree.heads, opening.pronoun
    while heads[top] >= opening.start and heads[top] != top and not _is_clause(tree, top, opening):
        top = heads[top]
    return top


def _read(tree: Tree, words: Words, opening: Opening) -> Reading:
    heads = tree.heads
    top = clause_top(tree, opening)
    frontier = [max(opening.before, 0)]
    while heads[frontier[-1]] != frontier[-1] and heads[frontier[-1]] < opening.start:
        frontier.append(heads[frontier[-1]])
    return Reading(
        tree, heads[top], tree.relations[top], last_under(tree, words, opening, top), tuple(frontier)
    )


def _is_clause(tree: Tree, index: int, opening: Opening) -> bool:
    # Universal Dependencies has "acl:relcl".
    relation = tree.relations[index].rpartition(":")[2]
    return index > opening.pronoun and relation in ("relcl", "advcl", "csubj", "parataxis")


def last_under(tree: Tree, words: Words, opening: Opening, top: int) -> int:
    last = max(top, opening.pronoun + 1)
    for index in range(last + 1, min(len(words), opening.pronoun + FARTHEST_END)):
        if opening.start <= tree.heads[index] <= last and tree.heads[index] != index:
            last = index
    for index in range(max(top, opening.pronoun) + 1, last):
        if joins_another(words, index):
            return last_word_before(words, index)
    return last_word_before(words, min(last + 1, len(words)))
