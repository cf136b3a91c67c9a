"""The plain values that go into the script engine and come out of it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from scriptloom.engine.reprs import lengths, short_repr
from scriptloom.engine.scripts.stability.values import Stability


class StepKey(NamedTuple):
    """Names a step within its scenario."""

    esd: str
    step: int


@dataclass(frozen=True, slots=True)
class Step:
    """One line of an ESD. Numbers rise through the ESD and may have gaps."""

    number: int
    text: str


@dataclass(frozen=True, slots=True)
class Esd:
    """An event sequence description: one person's steps, in order."""

    id: str
    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        return short_repr(self, "id", steps=len(self.steps))


@dataclass(frozen=True, slots=True)
class Scenario:
    """An everyday activity and its ESDs."""

    name: str
    esds: tuple[Esd, ...]

    def __repr__(self) -> str:
        return short_repr(self, "name", esds=len(self.esds), steps=sum(len(esd.steps) for esd in self.esds))


@dataclass(frozen=True, slots=True, order=True)
class Question:
    """Which step of the target ESD is the same event as the source step?"""

    scenario: str
    source_esd: str
    source_step: int
    target_esd: str


@dataclass(frozen=True, slots=True)
class Answer:
    """One worker's reply. `choice` is a step number, `between_3_4`, `before_1`, `after_9` or `none`."""

    question: Question
    worker: str
    choice: str


@dataclass(frozen=True, slots=True)
class ChosenQuestion:
    """A question worth paying for. `reason` is a sentence for the researcher.

    `gain` is the rise in B-Cubed F that it is expected to add to its round; `None` if there is no estimate.
    """

    question: Question
    reason: str
    gain: float | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class GoldStep:
    """The event in which an expert placed a step; `None` for a step outside the script."""

    scenario: str
    esd: str
    step: int
    event: str | None


@dataclass(frozen=True, slots=True)
class LabelledPair:
    """Whether a relation holds between two steps."""

    scenario: str
    first: StepKey
    second: StepKey
    relation: Literal["paraphrase", "precedes"]
    holds: bool


@dataclass(frozen=True, slots=True)
class Edit:
    """One thing that a researcher did to a script. It binds all the steps that they saw in its events.

    kind: `rename`, `split` or `outside`, of one event; `merge`, `move`, `order` or `either`, of two.
    events: the steps of each event before the edit. For a move, the source comes first.
    steps: those that a split, a move or `outside` takes from the first event.
    esds: the ESDs that the script had. The steps of any others are new to the edit.
    """

    kind: str
    events: tuple[tuple[StepKey, ...], ...]
    steps: tuple[StepKey, ...] = ()
    label: str = ""
    esds: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return short_repr(self, "kind", "label", **lengths(self))


@dataclass(frozen=True, slots=True)
class Corrections:
    """A researcher's hard constraints on one scenario. They name steps, since every run makes new events.

    together: the events of the two steps are one.
    apart: the steps are in different events; where they share one, the first leaves.
    outside: each step stands alone, as a rare event with no place in the order.
    labels: the step's event has this name. Of several for one event, the last counts.
    precedes: the first step's event comes before the second's.
    moves: the first step alone leaves its event for that of the second, or starts an event if it is named
        twice. Of several for one step, the last counts.
    either_order: the events of the two steps are flexible.
    edits: made one after another on the script that the other kinds give. They may name steps that are gone.
    """

    together: tuple[tuple[StepKey, StepKey], ...] = ()
    apart: tuple[tuple[StepKey, StepKey], ...] = ()
    outside: tuple[StepKey, ...] = ()
    labels: tuple[tuple[StepKey, str], ...] = ()
    precedes: tuple[tuple[StepKey, StepKey], ...] = ()
    # Adjudicated questions: each choice counts as accepted, whatever the votes.
    verdicts: tuple[tuple[Question, str], ...] = ()
    moves: tuple[tuple[StepKey, StepKey], ...] = ()
    either_order: tuple[tuple[StepKey, StepKey], ...] = ()
    edits: tuple[Edit, ...] = ()

    def __repr__(self) -> str:
        return short_repr(self, **lengths(self))


@dataclass(frozen=True, slots=True)
class Description:
    """A step as a member of an event, with the chance that it belongs there."""

    esd: str
    step: int
    text: str
    confidence: float

    @property
    def key(self) -> StepKey:
        return StepKey(self.esd, self.step)


@dataclass(frozen=True, slots=True)
class Event:
    """Steps that paraphrase each other. `share` is the share of ESDs that mention the event.

    A `rare` event stays out of the main picture. An `outside` one is a step that a researcher has excluded.
    """

    id: int
    label: str
    descriptions: tuple[Description, ...]
    share: float
    confidence: float
    rare: bool
    outside: bool = False

    def __repr__(self) -> str:
        return short_repr(self, "id", "label", "share", "rare", descriptions=len(self.descriptions))


@dataclass(frozen=True, slots=True)
class Script:
    """The events of a scenario and their order.

    precedes: the usual order, by majority. It is transitive and has no cycle.
    any_order: groups of events on whose order the ESDs are tied.
    flexible: pairs that people do either way round. Such a pair may have a usual order too.
    order_counts: `(a, b, n)`, where n ESDs have `a` before `b`, going by the first mention of each.
    corrected_pairs: those whose order a researcher has set. Each is flexible, or else in `precedes`.
    stability: how well its events and orders survive resampling; `None` unless that was asked for.
    """

    scenario: str
    events: tuple[Event, ...]
    precedes: tuple[tuple[int, int], ...]
    any_order: tuple[tuple[int, ...], ...]
    warnings: tuple[str, ...] = ()
    flexible: tuple[tuple[int, int], ...] = ()
    order_counts: tuple[tuple[int, int, int], ...] = ()
    corrected_pairs: tuple[tuple[int, int], ...] = ()
    stability: Stability | None = None

    def __repr__(self) -> str:
        steps = [step for event in self.events for step in event.descriptions]
        counts = {
            "events": len(self.events),
            "rare": sum(event.rare for event in self.events),
            "esds": len({step.esd for step in steps}),
            "steps": len(steps),
        }
        if self.warnings:
            counts["warnings"] = len(self.warnings)
        return short_repr(self, "scenario", **counts)

    def _repr_svg_(self) -> str:
        from scriptloom.engine.scripts.picture.graph import to_svg  # It imports this module.

        return to_svg(self, slide=True)
