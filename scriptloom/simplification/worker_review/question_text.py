"""What workers are shown of a split."""

import random
import re

from scriptloom.engine.clauses.punctuation import CITATION
from scriptloom.simplification.highlights import surroundings
from scriptloom.simplification.models import Question, Split, WorkerReview
from scriptloom.simplification.rewrites import rewrite_splits

_NEGATION = re.compile(r"\b(?:not|never|no|nor|neither|hardly|cannot)\b|n['’]t\b", re.IGNORECASE)
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|will|would|could|should)(?= )")
_NUMBER = re.compile(r"(?<![\w.,])[0-9]{1,4}(?![\w]|[.,][0-9])")


def question_about(review: WorkerReview, split: Split, *, spoilt: bool = False) -> Question | None:
    """An unsaved question with no task, or None if the split cannot be made by itself."""
    sentence = split.sentence
    rewritten = rewrite_splits(sentence.analysis, {split: split.clause.decision})
    if rewritten.failures:
        return None
    before, after = surroundings(sentence.paragraph, (sentence.start, sentence.end))
    return Question(
        review=review,
        split=split,
        before=before,
        sentence=sentence.analysis.text,
        after=after,
        rewrite=spoil(rewritten.sentences, random.Random(split.draw)) if spoilt else rewritten.text,
    )


def spoil(sentences: tuple[str, ...], chance: random.Random) -> str:
    """Change a fact that anyone who reads both will notice: a number, or a denial. Failing that, lose one."""
    text = " ".join(sentences)
    spoilt = []
    # A note's or a citation's number is no fact, and a careful worker may well pass over it.
    without_notes = re.sub(CITATION, lambda note: " " * len(note[0]), text)
    if number := _NUMBER.search(without_notes):
        spoilt.append(f"{text[: number.start()]}{int(number[0]) * 2 + 13}{text[number.end() :]}")
    if not _NEGATION.search(text) and (verb := _AUXILIARY.search(text)):
        spoilt.append(f"{text[: verb.end()]} not{text[verb.end() :]}")
    return chance.choice(spoilt) if spoilt else " ".join(sentences[:-1])
