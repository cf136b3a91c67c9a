"""The levels of detail of a picture, and the events that each one shows."""

from typing import Literal, get_args

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.values import Event, Script

Detail = Literal["core", "main", "more", "all"]
DETAILS: tuple[Detail, ...] = get_args(Detail)

CORE_SHARE = 0.5
FEWEST_CORE_EVENTS = 5
MORE_SHARE = 0.05
# A longer list beside the main line could not be read on one page.
MOST_RARE_EVENTS = 120


def shown_events(script: Script, detail: Detail) -> tuple[list[Event], list[Event]]:
    """The events of the main line, and the rare ones beside it. Steps outside the script are never shown."""
    if detail not in DETAILS:
        raise InputError(f"the level of detail must be one of {', '.join(DETAILS)}, not {detail!r}")
    main = [event for event in script.events if not event.rare]
    rare = [event for event in script.events if event.rare and not event.outside]
    match detail:
        case "core":
            least = min([CORE_SHARE, *sorted(event.share for event in main)[-FEWEST_CORE_EVENTS:]])
            return [event for event in main if event.share >= least], []
        case "main":
            return main, []
        case "more":
            rare = [event for event in rare if event.share >= MORE_SHARE and len(event.descriptions) > 1]
    return main, sorted(rare, key=lambda event: -event.share)[:MOST_RARE_EVENTS]
