"""What matching and tagging say of a story."""

from dataclasses import dataclass

from scriptloom.engine.reprs import short_repr

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Match:
    """A scenario that is close to a story. `story` and `rank` count from 1.

    `score` is the cosine of the story and the scenario, from 0 (no word in common) to 1.
    """

    story: int
    rank: int
    scenario: str
    score: float


@dataclass(frozen=True, slots=True)
class Tag:
    """A mention of an event. `verb` is its head word and `span` its phrase, in characters of the story."""

    event: int
    label: str
    verb: Span
    span: Span
    confidence: float


@dataclass(frozen=True, slots=True)
class ImpliedEvent:
    event: int
    label: str


@dataclass(frozen=True, slots=True)
class NextEvent:
    event: int
    label: str
    chance: float


@dataclass(frozen=True, slots=True)
class TaggedStory:
    """`story` counts from 1. `scenario` names the script that was used, and is `None` where none fits.

    implied: events that the story does not mention, but that the script says have happened by its end.
    next: events that are likely to follow, the likeliest first.
    """

    story: int
    scenario: str | None
    text: str
    tags: tuple[Tag, ...] = ()
    implied: tuple[ImpliedEvent, ...] = ()
    next: tuple[NextEvent, ...] = ()

    def __repr__(self) -> str:
        return short_repr(self, "story", "scenario", "text", tags=len(self.tags))

    def _repr_html_(self) -> str:
        from scriptloom.engine.notebook_html import story_html  # It imports this module.

        return story_html(self)
