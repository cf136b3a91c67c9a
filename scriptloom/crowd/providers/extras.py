"""What only some providers can do. Ask with `isinstance`. Every method may raise `ProviderError`."""

from typing import Protocol, runtime_checkable

from scriptloom.crowd.providers.values import Admission, Cost, Message, Report, Requirements, Screener


@runtime_checkable
class Screening(Protocol):
    def screeners(self, currency: str) -> list[Screener]:
        """The provider's whole list. The currency suggests the usual country."""

    def count_eligible(self, requirements: Requirements, exclusion_list: str) -> int:
        """0 stands for any number too small to be given."""


@runtime_checkable
class AdmissionLimits(Protocol):
    def set_admission(self, part: str, admission: Admission) -> None: ...


@runtime_checkable
class Returns(Protocol):
    def request_return(self, submission: str, reason: str) -> Report:
        """The submission afterwards. A repeat does not ask the worker again."""


@runtime_checkable
class Messaging(Protocol):
    def send_message(self, message: Message) -> None:
        """A repeat sends it again."""

    def count_messages(self, message: Message) -> int:
        """How often this very message has been sent: the evidence that one went out."""


@runtime_checkable
class Billing(Protocol):
    def cost(self, part: str) -> Cost:
        """All that the provider has charged for it so far."""


@runtime_checkable
class Demographics(Protocol):
    def demographics(self, part: str) -> dict[str, dict[str, str]]:
        """For each submission's id, what the provider knows of its worker, with no id, time or code."""
