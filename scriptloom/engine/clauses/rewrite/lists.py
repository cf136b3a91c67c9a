"""Whether a clause after "A, B and C" is about C or about them all."""

from scriptloom.engine.clauses.openings import verb_number
from scriptloom.engine.clauses.phrases import chunk_above, chunk_at, chunk_before, is_head, is_plural
from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.rewrite.names import ends_name, name_around
from scriptloom.engine.clauses.values import Words, word_at


def list_around(placed: Placed, head: int) -> list[int]:
    """The heads of the list that this word is in, if that list ends right before the clause."""
    words = placed.analysis.words
    last = chunk_before(words, placed.opening.before + 1)
    if last is None:
        return []
    members = [last.head]
    while True:
        link = _start(words, members[0]) - 1
        link -= word_at(words, link).lower == '"'
        if word_at(words, link).lower not in (("and",) if len(members) == 1 else (",", "and")):
            break
        link -= words[link].lower == "and" and word_at(words, link - 1).text == ","
        earlier = chunk_before(words, link)
        if earlier is None or (len(members) > 1 and not _are_listed(words, earlier.head, members[0])):
            break
        members.insert(0, earlier.head)
    return members if len(members) > 1 and head in members else []


def covered_list(placed: Placed, head: int) -> list[int]:
    """The heads of the list, if the clause is about all of it."""
    members = list_around(placed, head)
    return members if members and _covers(placed, members, head) else []


def is_list_doubtful(placed: Placed, head: int) -> bool:
    words, number = placed.analysis.words, verb_number(placed.analysis.words, placed.opening)
    members = list_around(placed, head)
    if not members:
        is_listed = any(
            word.head == head and word.relation == "conj" and not _is_et_al(words, index)
            for index, word in enumerate(words[: placed.opening.start])
        )
        return (is_listed or _ends_longer_list(words, head)) and number != "singular"
    if number == "singular":
        return head != members[-1]
    if not _covers(placed, members, head):
        return _are_listed(words, members[-2], members[-1]) or is_plural(words[head])
    # A list whose first member has words hanging on it may start sooner than it seems.
    starts_sooner = word_at(words, _start(words, members[0]) - 1).text == "," and words[
        members[0]
    ].relation in ("conj", "appos")
    is_pair_of_subjects = len(members) == 2 and _start(words, members[0]) == 0
    is_shown = number == "plural" and not is_plural(words[members[-1]])
    return starts_sooner or not (is_shown or is_pair_of_subjects or _is_counted(placed))


def _is_et_al(words: Words, index: int) -> bool:
    """The parser reads "Quill et al." as a list, with or without the full stop as a member."""
    index -= words[index].text == "."
    return word_at(words, index - 1).lower.rstrip(".") == "et" and words[index].lower.rstrip(".") == "al"


def _covers(placed: Placed, members: list[int], head: int) -> bool:
    words, number = placed.analysis.words, verb_number(placed.analysis.words, placed.opening)
    if number == "singular":
        return False
    if head != members[-1] or _is_counted(placed) or (number == "plural" and not is_plural(words[head])):
        return True
    return len(members) == 2 and _start(words, members[0]) == 0


def _is_counted(placed: Placed) -> bool:
    """As in "both of whom" and "who all"."""
    words, opening = placed.analysis.words, placed.opening
    return any(
        word.lower in ("both", "all", "each", "together")
        for word in words[opening.start : opening.pronoun + 3]
    )


def _ends_longer_list(words: Words, head: int) -> bool:
    chunk = chunk_at(words, head)
    return (
        word_at(words, chunk.start - 1).lower == "and"
        and words[head].relation == "conj"
        and not chunk_above(words, chunk)
    )


def _are_listed(words: Words, earlier: int, later: int) -> bool:
    if words[later].relation == "conj" and words[later].head == earlier:
        return True
    return is_head(words, earlier) and words[earlier].is_name and words[earlier].entity == words[later].entity


def _start(words: Words, head: int) -> int:
    first = name_around(words, head, head + 1)[0] if ends_name(words, head) else head
    return chunk_at(words, first).start
