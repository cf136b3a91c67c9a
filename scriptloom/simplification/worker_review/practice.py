"""What a worker reads and tries before judging rewrites. The examples are model-written."""

from scriptloom.crowd.kinds import Exercise
from scriptloom.simplification.models import Reply

INSTRUCTIONS = """\
A program has rewritten long sentences as shorter ones. You see one sentence in its paragraph, and the \
rewrite that would take its place.

First ask whether the rewrite says the same: nothing added, nothing left out, and the same people and things \
doing the same. Then ask whether it reads as correct English. It may repeat a word or sound plain.

Judge only the rewrite, not whether the text is true or well written. Please do not use an AI tool."""


def _exercise(before: str, sentence: str, rewrite: str, right: Reply.Choice, explanation: str) -> Exercise:
    question = {"before": before, "sentence": sentence, "rewrite": rewrite}
    context = {"question": question, "choices": Reply.Choice.choices}
    return Exercise("work/parts/rewrite_exercise.html", context, right.value, explanation)


PRACTICE = (
    _exercise(
        "The town has one cinema. ",
        "The building, which dates from 1931, needs a new roof.",
        "The building needs a new roof. The building dates from 1931.",
        Reply.Choice.GOOD,
        "Both facts are kept, and both sentences are correct. Repeating “the building” is fine.",
    ),
    _exercise(
        "We stopped at a farm. ",
        "The owner of the horses, who spoke no English, waved us in.",
        "The owner of the horses waved us in. The horses spoke no English.",
        Reply.Choice.MEANING,
        "It was the owner who spoke no English. Always check whom the new sentence is about.",
    ),
    _exercise(
        "The library has moved. ",
        "Its books, most of which are novels, now fill two floors.",
        "Its books now fill two floors. Most of its books they are novels.",
        Reply.Choice.WORDING,
        "The facts are the same, but “they” makes the second sentence incorrect English.",
    ),
    _exercise(
        "The club meets on Fridays. ",
        "Its coach, who used to swim for Wales, is retiring.",
        "Its coach is retiring.",
        Reply.Choice.MEANING,
        "The rewrite leaves out that the coach swam for Wales. It must keep every fact, however small.",
    ),
)
