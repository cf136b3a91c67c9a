"""What the crowd app needs to know of each kind of paid work. The app that owns a kind registers it."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Q

from scriptloom.crowd.models import Pool, Worker


@dataclass(frozen=True, slots=True)
class WorkKind:
    # Names the page on which the work is done. Its URL takes the assignment's token.
    page: str
    # A filter for the tasks that this worker may be given.
    open_to: Callable[[Worker], Q]
    # Whether new tasks are being made right now.
    preparing: Callable[[Pool], bool]


KINDS: dict[str, WorkKind] = {}
