"""Noticing text that is not English, for which the models give poor results."""

import re
from collections.abc import Iterable

from scriptloom.engine.clauses.lexicon import is_listed
from scriptloom.engine.files.records import quoted
from scriptloom.engine.scripts.values import Scenario

# In a shorter text, one foreign name outweighs the rest.
LEAST_BYTES = 80
SAMPLE_CHARACTERS = 2_000
SAMPLE_STRETCHES = 10
# How far another language must lead English, in log-likelihood a byte. Terse steps give it a small lead.
LEAST_LEAD = 0.35
# Bare English nouns and verbs can pass for another language: "open door" is Dutch too. A text is English
# whatever the lead if this share of its letters is in words that WordNet lists.
ENGLISH_SHARE = 2 / 3

_WORD = re.compile(r"[^\W\d_]+")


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
    lead = float(max(scores.values()) - scores["en"]) / len(sample)
    return lead > LEAST_LEAD and not _has_english_words(text)


def text_warnings(text: str, name: str | None = None) -> list[str]:
    """A text with no name is known by how it starts."""
    subject, shown = ("the text", text) if name is None else ("the text of", name)
    return _warnings([quoted(shown)] if looks_foreign(text) else [], subject)


def story_warnings(stories: Iterable[tuple[int, str]]) -> list[str]:
    """Each story comes with its number."""
    numbers = [str(number) for number, story in stories if looks_foreign(story)]
    return _warnings(numbers, "the text of story" if len(numbers) == 1 else "the text of stories")


def scenario_warnings(scenarios: Iterable[Scenario]) -> list[str]:
    texts = ((one.name, " ".join(step.text for esd in one.esds for step in esd.steps)) for one in scenarios)
    return _warnings([quoted(name) for name, text in texts if looks_foreign(text)], "the text of")


def _has_english_words(text: str) -> bool:
    words = _WORD.findall(text.lower())
    listed = (word for word in words if _is_listed(word) or _is_listed(word.removesuffix("s")))
    return len("".join(listed)) >= ENGLISH_SHARE * len("".join(words).encode())


def _is_listed(word: str) -> bool:
    return is_listed(word, verb=True) or is_listed(word, verb=False)


def _warnings(names: list[str], subject: str) -> list[str]:
    """One sentence for all of them, or none."""
    if not names:
        return []
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
    return [
        f"{subject} {listed} does not look like English; the models are for English, so expect poor results"
    ]
