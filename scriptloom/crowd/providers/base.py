"""The interface that every provider offers, and the errors that cross it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import ClassVar, Protocol
from urllib.parse import urlsplit

from scriptloom.crowd.providers.values import (
    Balance,
    BonusOrder,
    Entry,
    HandOff,
    PartSpec,
    PartState,
    Report,
)
from scriptloom.engine.errors import ScriptloomError

CONNECT_SECONDS = 5
READ_SECONDS = 20


class ProviderError(ScriptloomError):
    """A call failed. The message holds no credential and no worker's id.

    `retryable`: the same call may succeed later. `outcome_unknown`: it may have taken effect all the same.
    """

    def __init__(self, message: str, *, retryable: bool = False, outcome_unknown: bool = False) -> None:
        super().__init__(message)
        self.retryable = retryable
        self.outcome_unknown = outcome_unknown


class EntryRefused(ScriptloomError):
    """The address by which a worker came is incomplete or untrue. The message is for the worker."""


@dataclass(frozen=True, slots=True)
class Profile:
    """What is known of a provider without asking it."""

    name: str
    label: str
    notice: str
    pays: bool
    # The most places in one part; a larger batch has several parts.
    part_size: int | None = None
    # Whether a rejected submission's place, and so its money, is offered to someone else.
    refills_rejected: bool = False
    # Whether all workers of a batch hand in one code, or each their own.
    shares_code: bool = False
    # For how long a bonus can be sent again with no risk of paying it twice.
    bonus_token_life: timedelta = timedelta(0)
    shortest_rejection: int = 1
    minimum_hourly_pay: Mapping[str, int] = field(default_factory=dict)
    requirements: frozenset[str] = frozenset()
    # The parts of the entry address that name the worker and their place.
    id_parameters: tuple[str, ...] = ()
    # Whether its reports list attempts that are under way, so that a worker's id alone can find theirs.
    reports_working: bool = False
    # How long after a submission the provider approves it by itself.
    approves_after: timedelta = timedelta(0)
    # Labels by the provider's names for them; empty where a rejection has no category.
    rejection_categories: Mapping[str, str] = field(default_factory=dict)
    # Which of the interfaces in `extras.py` it has, for code that needs no credentials to ask.
    limits_admission: bool = False
    takes_returns: bool = False
    sends_messages: bool = False
    sends_bills: bool = False


class Provider(Protocol):
    """Every method may raise `ProviderError`. All but `send_bonus` are safe to repeat."""

    profile: ClassVar[Profile]

    @property
    def origins(self) -> tuple[str, ...]:
        """The sites that may frame worker pages or receive their last form."""

    def balance(self) -> Balance:
        """Also shows that the credentials work."""

    def fee(self, amount: int) -> int:
        """The most that the provider adds to one reward or bonus."""

    def create(self, spec: PartSpec) -> str:
        """Return the part's id, the same one on a repeat. It may recruit at once, or only after `open`."""

    def find(self, key: str) -> str | None:
        """The id of the part that was created with this key, however long ago."""

    def state(self, part: str) -> PartState: ...

    def raise_places(self, part: str, total: int) -> None: ...

    def open(self, part: str) -> None: ...

    def pause(self, part: str) -> None: ...

    def stop(self, part: str) -> None: ...

    def read_entry(self, query: Mapping[str, str]) -> Entry | None:
        """Who the entry address names, or `None` for a preview. Raises `EntryRefused`."""

    def hand_off(self, submission: str, code: str) -> HandOff: ...

    def reports(self, part: str) -> list[Report]:
        """Every submission, once."""

    def approve(self, submission: str) -> Report:
        """The submission afterwards. Where its state forbade approval, the status says which state."""

    def reject(self, submission: str, reason: str, category: str = "") -> Report:
        """The submission afterwards, as for `approve`."""

    def send_bonus(self, order: BonusOrder) -> None:
        """Safe to repeat only within `profile.bonus_token_life`. The money may move later."""

    def bonus_total(self, submission: str) -> int:
        """All that has been paid in bonuses on a submission: the evidence that one arrived."""

    def exclusion_list(self, name: str) -> str:
        """The id of a list whose members cannot take the parts that are created with it."""

    def set_excluded(self, exclusion_list: str, worker: str, *, excluded: bool) -> None: ...


def unknown_status(profile: Profile, status: str) -> ProviderError:
    return ProviderError(
        f"{profile.label} gives this batch the status “{status[:100]}”, which Scriptloom does not know. "
        "Look at it there. Its money stays committed."
    )


def require_settings(label: str, *names: str) -> list[str]:
    values = [os.environ.get(name, "").strip() for name in names]
    if missing := [name for name, value in zip(names, values, strict=True) if not value]:
        raise ProviderError(f"{label} is not set up: the server's environment lacks {', '.join(missing)}.")
    for name, value in zip(names, values, strict=True):
        # An HTTP library would refuse such a header with a message that quotes it.
        if not (value.isascii() and value.isprintable()):
            raise ProviderError(f"{name} holds a line break or another stray character.")
    return values


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")


def require_https(url: str, what: str) -> str:
    """Return the URL if it is encrypted, or never leaves this machine."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if (parts.scheme == "https" and parts.hostname) or (parts.scheme == "http" and is_local(url)):
            return url
    raise ProviderError(f"{what} must be an address that starts with https://.")


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def redact(message: str, *private: str) -> str:
    for text in filter(None, private):
        message = message.replace(text, "[withheld]")
    return message[:500]
