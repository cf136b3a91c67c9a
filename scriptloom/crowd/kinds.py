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
class ListedReply:
    """A line on the researcher's page about a worker. `outcome` is a badge, and `tone` its CSS class."""

    task: str
    reply: str
    outcome: str
    tone: str


@dataclass(frozen=True, slots=True)
class SamplePage:
    """A page of real work, for a researcher's preview. Making it stores nothing."""

    template: str
    context: Mapping[str, object]


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkKind:
    """`docs/task-kinds.md` has the checklist for a new one."""

    # Stored in `Pool.kind`, so it never changes once it is released.
    name: str
    # What researchers pay for, as in "Spent on ESDs".
    label: str
    # What workers call one task.
    noun: str
    # Suggested for a paid batch, whose provider shows it to workers.
    description: str
    # For pools that have none of their own.
    instructions: str
    practice: Sequence[Exercise] = ()
    # Costs are projected at this pace until people have given enough replies to measure it.
    assumed_seconds: float

    # The route of the page on which the work is done. It takes the assignment's token.
    page: str
    # The route of the page on which the last reply can be changed, if there is one.
    correction_page: str = ""

    # A filter for the tasks that this worker may be given.
    open_to: Callable[[Worker], Q]
    # Whether new tasks are being made right now, so that workers should wait for them.
    preparing: Callable[[Pool], bool] = lambda pool: False
    # How many replies the pool's tasks that are not yet made will need.
    later_replies: Callable[[Pool], float] = lambda pool: 0
    # What a researcher should know before paying for this pool's work, if anything.
    warning: Callable[[Pool], str] = lambda pool: ""
    # These set aside and restore a worker's replies, inside the transaction that excludes or readmits them.
    on_exclusion: Callable[[Worker], None]
    on_readmission: Callable[[Worker], None]
    # For the researcher's page about a worker, newest first.
    latest_replies: Callable[[Worker], Sequence[ListedReply]] = lambda worker: ()
    # Takes out of use whatever an exclusion leaves in it. The worker is excluded already.
    on_withdrawal: Callable[[Worker], None] = lambda worker: None
    # Destroys what a worker who has withdrawn wrote or chose, and every copy of it. It may refuse.
    on_erasure: Callable[[Worker], None] = lambda worker: None
    # The work pages of a preview; none while the pool has nothing to show.
    sample_pages: Callable[[Pool], Sequence[SamplePage]] = lambda pool: ()


KINDS: dict[str, WorkKind] = {}


def register_kind(kind: WorkKind) -> None:
    KINDS[kind.name] = kind


def instructions_of(pool: Pool) -> str:
    return pool.instructions.strip() or KINDS[pool.kind].instructions
