"""The plain values that cross the provider interface. Money is in cents, or the like minor unit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Balance:
    """`available` is `None` where the provider does not say."""

    available: int | None
    currency: str


@dataclass(frozen=True, slots=True)
class Requirements:
    """Who may take part. `Profile.requirements` says which of these a provider can apply."""

    countries: tuple[str, ...] = ()
    approval_rate: int | None = None
    approved_count: int | None = None
    desktop_only: bool = False
    filters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class PartSpec:
    """One HIT or one Prolific study. `key` is ours, never changes, and finds the part after a lost reply."""

    key: str
    title: str
    description: str
    url: str
    reward: int
    places: int
    minutes: int
    minutes_allowed: int
    code: str
    exclusion_list: str
    requirements: Requirements = field(default_factory=Requirements)


class Recruiting(StrEnum):
    OPEN = "open"
    PAUSED = "paused"
    # A draft, or expired, stopped or finished.
    CLOSED = "closed"


@dataclass(frozen=True, slots=True)
class PartState:
    """`unlisted` counts people at work whom the provider leaves out of its list of submissions."""

    recruiting: Recruiting
    places: int
    unlisted: int = 0


class Status(StrEnum):
    WORKING = "working"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    REJECTED = "rejected"
    RETURNED = "returned"
    TIMED_OUT = "timed_out"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Report:
    """What a provider says about one submission. `status_text` is its own word for the status."""

    id: str
    part: str
    worker: str = field(repr=False)
    status: Status
    status_text: str
    code: str = ""


@dataclass(frozen=True, slots=True)
class BonusOrder:
    """The worker reads `reason`. `token` is the same on every attempt."""

    part: str
    submission: str
    worker: str = field(repr=False)
    amount: int
    reason: str
    token: str


@dataclass(frozen=True, slots=True)
class Entry:
    """Who is at the door. `may_start` is false for an attempt that the provider says is over."""

    worker: str = field(repr=False)
    submission: str = ""
    part: str = ""
    may_start: bool = True


@dataclass(frozen=True, slots=True)
class HandOff:
    """How a worker's browser tells the provider that the work is done. With no URL, by the code alone."""

    code: str
    url: str = ""
    # Posted as a form if there are any; otherwise the URL is a link.
    fields: Mapping[str, str] = field(default_factory=dict)
