"""What a script says of the events that a story leaves out."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from scriptloom.engine.scripts.stories.values import ImpliedEvent, NextEvent
from scriptloom.engine.scripts.values import Script

# An event that fewer ESDs mention may well not have happened.
LEAST_IMPLIED_SHARE = 0.5
MOST_NEXT = 5
LEAST_CHANCE = 0.02
# How much an earlier mention says of where the story stands, beside the one after it.
RECENCY = 0.4
# Stories skip events. This is the chance of skipping one that every ESD has.
SKIP = 0.5
# The weight of an event that has been mentioned already, beside a new one.
REPEAT = 0.3


class Expectations:
    def __init__(self, script: Script) -> None:
        self._events = {event.id: event for event in script.events if not (event.rare or event.outside)}
        flexible = {frozenset(pair) for pair in script.flexible}
        self._precedes = {pair for pair in script.precedes if frozenset(pair) not in flexible}
        steps = [(step.key, event.id) for event in self._events.values() for step in event.descriptions]
        self._sequences: dict[str, list[int]] = defaultdict(list)
        for key, event in sorted(steps):
            if self._sequences[key.esd][-1:] != [event]:
                self._sequences[key.esd].append(event)

    def implied(self, happened: Collection[int], mentioned: Collection[int]) -> tuple[ImpliedEvent, ...]:
        """The usual events that come firmly before one that has happened, in the script's order."""
        return tuple(
            ImpliedEvent(event.id, event.label)
            for event in self._events.values()
            if event.id not in mentioned
            and event.share >= LEAST_IMPLIED_SHARE
            and any((event.id, later) in self._precedes for later in happened)
        )

    def next_events(self, happened: Sequence[int]) -> tuple[NextEvent, ...]:
        """Each ESD with one of the latest events votes for what it has next. The rest goes to the end."""
        votes: dict[int, float] = defaultdict(float)
        total = 0.0
        latest = set(happened[-1:])
        past = latest | {earlier for earlier, later in self._precedes if later in latest}
        for sequence in self._sequences.values():
            starts = [
                (sequence.index(event) + 1, RECENCY**age)
                for age, event in enumerate(reversed(happened))
                if event in sequence
            ]
            for start, weight in starts if happened else [(0, 1.0)]:
                total += weight
                for event in (one for one in sequence[start:] if one not in past):
                    chance = (1 - SKIP) * self._events[event].share ** 0.5
                    chance *= REPEAT if event in happened else 1
                    votes[event] += weight * chance
                    weight *= 1 - chance
        ranked = sorted(votes, key=lambda event: -votes[event])[:MOST_NEXT]
        return tuple(
            NextEvent(event, self._events[event].label, round(votes[event] / total, 3))
            for event in ranked
            if votes[event] > LEAST_CHANCE * total
        )
