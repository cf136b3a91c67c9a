"""A tagged story as the terminal, a notebook and the site show it."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from scriptloom.engine.scripts.stories.values import Tag, TaggedStory


def pieces(text: str, tags: Sequence[Tag]) -> Iterator[tuple[str, Tag | None]]:
    """The whole text, cut into the phrases that have a tag and what lies between them.

    One phrase can hold another, as in "poured the boiling water". It then ends before the inner one.
    """
    done = 0
    for tag, following in zip_longest(tags, tags[1:]):
        start, end = tag.span
        phrase = text[start : min(end, following.span[0]) if following else end].rstrip()
        yield text[done:start], None
        yield phrase, tag
        done = start + len(phrase)
    yield text[done:], None


def heading(story: TaggedStory) -> str:
    return f"Story {story.story}: {story.scenario or 'no script fits'}"


def notes(story: TaggedStory) -> Iterator[str]:
    if story.implied:
        yield "Implied: " + "; ".join(one.label for one in story.implied)
    if story.next:
        yield "Next: " + "; ".join(f"{one.label} ({one.chance:.0%})" for one in story.next)
