"""How a step of reconciling goes through its rows."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from scriptloom.crowd.providers.base import ProviderError

Row = TypeVar("Row")

# The most payments of one kind in one turn, so that it ends well before another process may take over.
MOST_PAYMENTS = 50
# How often a decision or a message is tried while the provider does not take it.
MOST_ATTEMPTS = 5


def for_each(rows: Iterable[Row], action: Callable[[Row], None]) -> None:
    """Go on after a refusal, and raise it at the end. Raise a retryable error at once: all would meet it."""
    refusal = None
    for row in rows:
        try:
            action(row)
        except ProviderError as error:
            if error.retryable:
                raise
            refusal = refusal or error
    if refusal:
        raise refusal
