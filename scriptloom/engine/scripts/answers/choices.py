"""What a worker can answer: a step of the target ESD, a gap in it, or none."""

from collections.abc import Sequence
from itertools import pairwise

NONE = "none"


def named_step(choice: str) -> int | None:
    """The number of the step that the choice names; `None` for a gap or "none"."""
    return int(choice) if choice.isdecimal() else None


def gaps(numbers: Sequence[int]) -> list[str]:
    """The gaps around an ESD's step numbers, in order: one more than there are steps."""
    between = [f"between_{earlier}_{later}" for earlier, later in pairwise(numbers)]
    return [f"before_{numbers[0]}", *between, f"after_{numbers[-1]}"]


def possible_choices(numbers: Sequence[int]) -> list[str]:
    """Every answer to a question whose target ESD has these step numbers."""
    return [*map(str, numbers), *gaps(numbers), NONE]
