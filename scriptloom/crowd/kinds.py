"""What the crowd app needs to know of each kind of paid work. The app that owns a kind registers it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Q

from scriptloom.crowd.models import Pool, Worker


@dataclass(frozen=True, slots=True)
class Exercise:
    """A practice question. Its template shows radio buttons named "answer", and ticks the one `chosen`."""

    template: str
    context: Mapping[str, object]
    right: str
    explanation: str


@dataclass(frozen=True, slots=True)
class WorkKind:
    # Names the page on which the work is done. Its URL takes the assignment's token.
    page: str
    # A filter for the tasks that this worker may be given.
    open_to: Callable[[Worker], Q]
    # Whether new tasks are being made right now.
    preparing: Callable[[Pool], bool]
    # Names the page on which the last reply can be changed, if there is one.
    correction_page: str = ""
    # What workers call one task.
    noun: str = "task"
    # For pools that have none of their own.
    instructions: str = ""
    practice: Sequence[Exercise] = ()


KINDS: dict[str, WorkKind] = {}


def instructions_of(pool: Pool) -> str:
    return pool.instructions.strip() or KINDS[pool.kind].instructions
