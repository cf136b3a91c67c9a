"""What a worker reads and tries before aligning. The examples are model-written."""

from scriptloom.annotation.alignment.question_layout import lay_out
from scriptloom.crowd.kinds import Exercise

INSTRUCTIONS = """\
Two people have each listed the steps of the same everyday activity. One step of the first list is \
highlighted. Find it in the second list.

If a step there describes the same event, choose that step. The words may be quite different. If several \
steps fit, choose the closest.

If the second person left the event out, choose the gap where it would have happened.

If the highlighted step is not part of this activity at all, choose “It does not fit”."""

_FIRST = [
    "write the letter",
    "put it in an envelope",
    "feed the goldfish",
    "stick on a stamp",
    "walk to the postbox",
    "drop the letter in",
]
_SECOND = [
    "write a message",
    "seal it in an envelope",
    "add postage",
    "push it through the slot",
    "go home",
]


def _exercise(step: int, right: str, explanation: str) -> Exercise:
    source, target = list(enumerate(_FIRST, start=1)), list(enumerate(_SECOND, start=1))
    question = lay_out("answer", "sending a letter", source, step, target)
    return Exercise("work/parts/align_exercise.html", {"question": question}, right, explanation)


PRACTICE = (
    _exercise(4, "3", "“Add postage” is the same event as “stick on a stamp”, although they share no word."),
    _exercise(
        5,
        "between_3_4",
        "The second list leaves out the walk. It would happen after “add postage” and before "
        "“push it through the slot”, so the gap between those two is the answer.",
    ),
    _exercise(
        3,
        "none",
        "Feeding a goldfish is no part of sending a letter, so “It does not fit” is the answer.",
    ),
)
