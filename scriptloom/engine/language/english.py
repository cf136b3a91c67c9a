"""Noticing text that is not English, for which the models give poor results."""

from collections.abc import Iterable

from scriptloom.engine.files.records import quoted
from scriptloom.engine.scripts.values import Scenario

# In a shorter text, one foreign name outweighs the rest.
LEAST_BYTES = 80
SAMPLE_CHARACTERS = 2_000
SAMPLE_STRETCHES = 10
# How far another language must lead English, in log-likelihood a byte. Terse steps give it a small lead.
LEAST_LEAD = 0.35


def looks_foreign(text: str) -> bool:
    """Whether the text is mostly in another language. One that is too short to tell is not."""
    if len(text) > SAMPLE_CHARACTERS:
        length = SAMPLE_CHARACTERS // SAMPLE_STRETCHES
        starts = (len(text) * stretch // SAMPLE_STRETCHES for stretch in range(SAMPLE_STRETCHES))
        text = " ".join(text[start : start + length] for start in starts)
    sample = " ".join(text.lower().split()).encode(errors="ignore")
    if len(sample) < LEAST_BYTES:
        return False
    # Imported here, since it loads numpy and commands must start quickly.
    import py3langid

    scores = dict(py3langid.rank(sample))
    return bool(max(scores.values()) - scores["en"] > LEAST_LEAD * len(sample))


def text_warnings(name: str, text: str) -> list[str]:
    return _warnings([quoted(name)] if looks_foreign(text) else [], "the text of")


def story_warnings(stories: Iterable[tuple[int, str]]) -> list[str]:
    """Each story comes with its number."""
    numbers = [str(number) for number, story in stories if looks_foreign(story)]
    return _warnings(numbers, "the text of story" if len(numbers) == 1 else "the text of stories")


def scenario_warnings(scenarios: Iterable[Scenario]) -> list[str]:
    texts = ((one.name, " ".join(step.text for esd in one.esds for step in esd.steps)) for one in scenarios)
    return _warnings([quoted(name) for name, text in texts if looks_foreign(text)], "the text of")


def _warnings(names: list[str], subject: str) -> list[str]:
    """One sentence for all of them, or none."""
    if not names:
        return []
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
    return [
        f"{subject} {listed} does not look like English; the models are for English, so expect poor results"
    ]
