"""What a parser makes of a sentence."""

from dataclasses import dataclass

from scriptloom.engine.clauses.values import Words


@dataclass(frozen=True, slots=True)
class Tree:
    """For each word, the index of its head and its relation to it. The root is its own head."""

    heads: tuple[int, ...]
    relations: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Parse:
    """`words` carry the parser's first choice, and `rivals` are other trees that it finds likely."""

    words: Words
    tree: Tree
    rivals: tuple[Tree, ...]


def tree_of(words: Words) -> Tree:
    return Tree(tuple(word.head for word in words), tuple(word.relation for word in words))
