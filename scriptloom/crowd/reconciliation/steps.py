"""How a step of reconciling goes through its rows."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from scriptloom.crowd.providers.base import ProviderError

Row = TypeVar("Row")

# Payments of one kind in one turn, so that a turn ends well before it lapses.
MOST_PAYMENTS = 50


def for_each(rows: Iterable[Row], action: Callable[[Row], None]) -> None:
    """A refusal concerns one row, so it is raised at the end. Trouble that may pass concerns them all."""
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
