"""What a worker reads and tries before writing. The examples are model-written."""

from typing import NamedTuple

from scriptloom.crowd.kinds import Exercise

INSTRUCTIONS = """\
You get the name of an everyday activity. List the steps by which people usually do it, from start to end, \
as if for someone who has never done it.

Write one step on each line, in the order in which they happen. Keep them short, as in a telegram: “open \
the door” needs no “first I”.

Use your own words and what you know from everyday life. Please do not look it up, paste text or use an AI \
tool."""


class Example(NamedTuple):
    scenario: str
    steps: tuple[str, ...]


EXAMPLES = (
    Example(
        "flying a kite",
        (
            "find an open field",
            "put the kite together",
            "stand with back to the wind",
            "toss the kite up",
            "let out the string",
            "reel it back in",
        ),
    ),
    Example(
        "wrapping a present",
        (
            "choose some paper",
            "cut it to size",
            "fold it around the box",
            "tape the edges",
            "tie on a ribbon",
            "add a name tag",
        ),
    ),
)


def example_for(scenario: str) -> Example:
    """One from another activity, so that it puts no words into the worker's mouth."""
    first, second = EXAMPLES
    return second if "kite" in scenario.casefold() else first


def _exercise(question: str, options: list[str], right: int, explanation: str) -> Exercise:
    context = {"question": question, "options": [(str(key), text) for key, text in enumerate(options, 1)]}
    return Exercise("work/parts/write_exercise.html", context, str(right), explanation)


PRACTICE = (
    _exercise(
        "Which of these makes the best line in a list for “polishing shoes”?",
        [
            "take out the laces, brush off the dirt and then put on the polish",
            "brush off the dirt",
            "Last Sunday I noticed that my shoes were really dirty.",
        ],
        2,
        "“Brush off the dirt” is one short step. The first line packs in three steps, which need a line "
        "each, and the last tells a story.",
    ),
    _exercise(
        "Which of these lists describes “polishing shoes” best?",
        [
            "buff with a cloth → take out laces → rub in polish → brush off dirt → let it dry",
            "shoes → polish → brush → cloth → laces",
            "take out laces → brush off dirt → rub in polish → let it dry → buff with a cloth",
        ],
        3,
        "The last list says what is done, from start to end. The first is out of order, and the second "
        "names things instead of steps.",
    ),
)
