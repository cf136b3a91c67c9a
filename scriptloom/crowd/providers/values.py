"""The plain values that cross the provider interface. Money is in cents, or the like minor unit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

# One end of a range: a number, an ISO date, or `None` where the range is open.
Bound = int | float | str | None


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
    # The provider's screeners by their ids: the values that qualify, or the lower and upper bound.
    filters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    ranges: Mapping[str, tuple[Bound, Bound]] = field(default_factory=dict)
    # Those screeners in words, since the provider's list may change.
    summary: tuple[str, ...] = ()


class ScreenerKind(StrEnum):
    CHOICE = "choice"
    # Takes ids that the provider does not list, such as those of earlier studies.
    IDS = "ids"
    INTEGER = "integer"
    FLOAT = "float"
    DATE = "date"


@dataclass(frozen=True, slots=True)
class Screener:
    """Something that the provider knows of its workers, by which they can be selected."""

    id: str
    title: str
    question: str
    kind: ScreenerKind
    # Labels by their ids.
    choices: Mapping[str, str] = field(default_factory=dict)
    least: Bound = None
    most: Bound = None
    # What most studies ask of it, if anything.
    usual_choices: tuple[str, ...] = ()
    usual_lower: Bound = None


@dataclass(frozen=True, slots=True)
class Admission:
    """How often one worker may take a place, and how many may work at once (`None` for any number)."""

    visits_each: int = 1
    at_once: int | None = None


class Exit(StrEnum):
    """Why a worker goes back to the provider with no work done."""

    NO_CONSENT = "no_consent"
    NO_WORK = "no_work"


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
    admission: Admission = field(default_factory=Admission)
    # A completion code for each `Exit`, which asks the worker to return their place.
    exit_codes: Mapping[str, str] = field(default_factory=dict)


class Recruiting(StrEnum):
    OPEN = "open"
    PAUSED = "paused"
    # A draft, or expired, stopped or finished.
    CLOSED = "closed"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class PartState:
    """`unlisted` counts people at work whom the provider leaves out of its list of submissions."""

    recruiting: Recruiting
    places: int
    unlisted: int = 0
    # It counts as open, but starts to recruit at a time that was set on the provider's own site.
    scheduled: bool = False
    status_text: str = ""


class Status(StrEnum):
    WORKING = "working"
    SUBMITTED = "submitted"
    # The provider is carrying out an approval or a rejection, and does not say which.
    PROCESSING = "processing"
    APPROVED = "approved"
    # These two are paid less than the reward. Only the provider's bill says how much.
    PARTLY_PAID = "partly_paid"
    SCREENED_OUT = "screened_out"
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
    submitted_at: datetime | None = None
    return_requested_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Cost:
    """Rewards and bonuses, and the fees and tax on them. `bonuses` is their share of `amount`."""

    amount: int
    fee: int
    bonuses: int = 0

    @property
    def total(self) -> int:
        return self.amount + self.fee


@dataclass(frozen=True, slots=True)
class Message:
    part: str
    worker: str = field(repr=False)
    text: str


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
