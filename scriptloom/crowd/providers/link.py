"""The open link: anyone who has the address can work, and no money moves through us."""

from collections.abc import Mapping
from typing import ClassVar

from scriptloom.crowd.providers.base import EntryRefused, Profile, ProviderError
from scriptloom.crowd.providers.placeholders import is_placeholder
from scriptloom.crowd.providers.values import (
    Balance,
    BonusOrder,
    Entry,
    HandOff,
    PartSpec,
    PartState,
    Recruiting,
    Report,
)

LONGEST_ID = 100
NO_MONEY = "An open link pays nobody. Pay its workers by their completion codes, outside Scriptloom."


class OpenLink:
    """There is no other side, so our own records are the whole state and most calls have nothing to do."""

    profile: ClassVar[Profile] = Profile(
        name="link",
        label="Open link",
        notice="Share the link yourself. Workers get a completion code; no money moves through Scriptloom.",
        pays=False,
        id_parameters=("worker",),
    )
    origins: tuple[str, ...] = ()

    def balance(self) -> Balance:
        return Balance(available=None, currency="")

    def fee(self, amount: int) -> int:
        return 0

    def create(self, spec: PartSpec) -> str:
        return spec.key

    def find(self, key: str) -> str | None:
        return key

    def state(self, part: str) -> PartState:
        return PartState(Recruiting.OPEN, places=0)

    def raise_places(self, part: str, total: int) -> None:
        pass

    def open(self, part: str) -> None:
        pass

    def pause(self, part: str) -> None:
        pass

    def stop(self, part: str) -> None:
        pass

    def read_entry(self, query: Mapping[str, str]) -> Entry | None:
        worker = query.get("worker", "").strip()
        if is_placeholder(worker):
            raise EntryRefused("This link has a placeholder where your id should be.")
        if len(worker) > LONGEST_ID or not worker.isprintable():
            raise EntryRefused(f"An id is one line of at most {LONGEST_ID} characters.")
        return Entry(worker) if worker else None

    def hand_off(self, submission: str, code: str) -> HandOff:
        return HandOff(code)

    def reports(self, part: str) -> list[Report]:
        return []

    def approve(self, submission: str) -> Report:
        raise ProviderError(NO_MONEY)

    def reject(self, submission: str, reason: str, category: str = "") -> Report:
        raise ProviderError(NO_MONEY)

    def send_bonus(self, order: BonusOrder) -> None:
        raise ProviderError(NO_MONEY)

    def bonus_total(self, submission: str) -> int:
        return 0

    def exclusion_list(self, name: str) -> str:
        return name

    def set_excluded(self, exclusion_list: str, worker: str, *, excluded: bool) -> None:
        pass
