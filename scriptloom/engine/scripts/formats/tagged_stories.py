"""Tagged stories as JSON lines, CSV and text."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.scripts.stories.display import heading, notes, pieces
from scriptloom.engine.scripts.stories.values import TaggedStory

COLUMNS = (
    *("story", "scenario", "kind", "event", "label", "confidence"),
    *("phrase", "verb_start", "verb_end", "start", "end"),
)


def stories_to_jsonl(stories: Iterable[TaggedStory]) -> str:
    return "".join(json.dumps(asdict(story)) + "\n" for story in stories)


def stories_to_csv(stories: Iterable[TaggedStory]) -> str:
    return write_csv(COLUMNS, (row for story in stories for row in story_rows(story)))


def story_rows(story: TaggedStory) -> list[tuple[object, ...]]:
    """A story with no tags has a row too. Cells that do not apply are `None`."""
    rows = ((story.story, story.scenario, *row) for row in list(_rows(story)) or [()])
    return [row + (None,) * (len(COLUMNS) - len(row)) for row in rows]


def _rows(story: TaggedStory) -> Iterator[tuple[object, ...]]:
    for tag in story.tags:
        phrase = story.text[slice(*tag.span)]
        yield "tag", tag.event, tag.label, tag.confidence, phrase, *tag.verb, *tag.span
    yield from (("implied", one.event, one.label) for one in story.implied)
    yield from (("next", one.event, one.label, one.chance) for one in story.next)


def stories_to_text(stories: Iterable[TaggedStory]) -> str:
    return "\n".join("".join(f"{line}\n" for line in _lines(story)) for story in stories)


def _lines(story: TaggedStory) -> Iterator[str]:
    yield heading(story)
    yield "".join(f"[{text} → {tag.label}]" if tag else text for text, tag in pieces(story.text, story.tags))
    yield from (f"  {note}" for note in notes(story))
