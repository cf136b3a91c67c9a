"""The three-of-four rule: how many answers a question needs, and which one is accepted."""

from collections import Counter
from collections.abc import Sequence

from scriptloom.engine.scripts.answers.choices import NONE, named_step

QUORUM = 3


def meaning(choice: str) -> str:
    """Every gap, and "none", says the same thing: no step matches."""
    return NONE if named_step(choice) is None else choice


def accepted_choice(choices: Sequence[str]) -> str | None:
    """The step number or "none" on which at least three, and three quarters, of the workers agree."""
    if not choices:
        return None
    choice, votes = Counter(map(meaning, choices)).most_common(1)[0]
    return choice if votes >= QUORUM and 4 * votes >= 3 * len(choices) else None


def answers_needed(choices: Sequence[str]) -> int:
    """Three, or four where exactly two of the first three agree: only then can a fourth decide."""
    first = choices[:QUORUM]
    two_agree = len(first) == QUORUM and len(set(map(meaning, first))) == 2
    return QUORUM + 1 if two_agree else QUORUM
