"""A guess at a table's columns, from its headings and its first rows."""

import re
from collections.abc import Sequence
from itertools import takewhile

from scriptloom.engine.files.grids import UNNAMED, series_of
from scriptloom.engine.files.records import column_key, whole_number
from scriptloom.engine.scripts.formats.columns import Columns
from scriptloom.engine.scripts.formats.responses import ASSIGNMENT, Responses
from scriptloom.engine.scripts.formats.step_text import listed_steps, split_steps

_ROWS_SEEN = 30
# Patterns for a heading's key, the likeliest first.
_AUTHOR = (
    "esd(id)?",
    "(participant|author|respondent|subject|worker|annotator|writer|person|user|script)(id|no|number|code)?",
    "prolific(p?id)?|pid|responseid|yourid|id",
    "(your|user)?name|who",
    ".*(your|participant|prolific|worker|student).*(id|code|number)",
)
_SCENARIO = ("(input)?scenario(name)?", "(input)?(activity|task|topic|story)(name)?", "(input)?title")
_ORDER = ("(step|event)?(order|position|number|num|no|nr|index|rank|slot|seq|sequence)|step(id)?|n",)
_TEXT = ("(step|event)?(text|description)|steps?|events?|action|sentence|response|answer",)
_PLAIN_STEPS = re.compile(r"(answer)?(step|event)s?")
_ABOUT_STEPS = re.compile(r"step|event|action|schritt|étape|paso", re.IGNORECASE)
_NOT_STEPS = re.compile(r"comment|feedback|remark|suggestion", re.IGNORECASE)
_QUESTION_CODE = re.compile(r"^(?=\S*\d)\S+[.:)] ")
_BEFORE_NAME = re.compile(r"^.*\b(?:steps?|events?) (?:of|for|in|involved in|to|when) ", re.IGNORECASE)
_AFTER_NAME = re.compile(r"(?:[\s\-–—:_.\[(]|\bstep\b|\bevent\b|\d)*$", re.IGNORECASE)


def guess_columns(responses: Responses) -> tuple[Columns, bool]:
    """The guess, and whether the headings leave no doubt about it."""
    grid = responses.grid
    author = ASSIGNMENT if responses.from_mturk else _named(responses, _AUTHOR, grid.headings)
    scenario = _named(responses, _SCENARIO, grid.headings)
    inputs = [h for h in grid.headings if responses.from_mturk and column_key(h).startswith("input")]
    if not scenario and len(inputs) == 1:
        scenario = inputs[0]
    free = [h for h in grid.headings if h not in (author, scenario) and not _is_padding(responses, h)]
    if responses.from_mturk:
        free = [heading for heading in free if column_key(heading).startswith("answer")]
    groups = _series(responses, free, has_scenario=bool(scenario)) or {
        h: [h] for h in free if _holds_lists(responses, h)
    }
    if not groups:
        order = _named(responses, _ORDER, [h for h in free if _holds_numbers(responses, h)])
        rest = [heading for heading in free if heading != order and _words(responses, heading)]
        text = _named(responses, _TEXT, rest) or max(rest, key=lambda h: _words(responses, h), default="")
        plain = column_key(text) == "steps" and column_key(author) == "esd" and not order
        return Columns([text] if text else [], author, scenario, order), plain
    names = {name: _scenario_name(responses, headings) for name, headings in groups.items()}
    if len(groups) > 1 and len(set(names.values()) - {""}) < len(groups):
        names = {name: name.strip("*_ .").lower() for name in groups}
    steps = [f"{names[n]}={n}" if names[n] and (len(groups) > 1 or not scenario) else n for n in groups]
    guess = Columns(steps, author, scenario, "")
    if len(groups) > 1:
        return guess, False
    [(name, headings)] = groups.items()
    # Such as "Last step", or a heading left blank: reading the series alone would lose it without a word.
    others = (h for h in free if h not in headings and _words(responses, h) and not _NOT_STEPS.search(h))
    if strays := [
        heading for heading in others if "step" in column_key(heading) or heading.startswith(UNNAMED)
    ]:
        prefix = steps[0].removesuffix(name)
        return Columns([*steps, *(prefix + heading for heading in strays)], author, scenario, ""), False
    if responses.from_mturk:
        return guess, bool(scenario) or not inputs
    ours = column_key(author) == "esd" and column_key(scenario) == "scenario"
    is_json_list = listed_steps(grid.rows[0].peek(name)) is not None if grid.rows else False
    nothing_else = len(free) == len(headings)
    return guess, bool(_PLAIN_STEPS.fullmatch(column_key(name))) and (ours or is_json_list or nothing_else)


def _named(responses: Responses, patterns: Sequence[str], headings: Sequence[str]) -> str:
    for pattern in patterns:
        for heading in headings:
            names = heading, responses.labels.get(heading, "")
            if any(re.fullmatch(pattern, column_key(name)) for name in names) and _texts(responses, heading):
                return heading
    return ""


def _series(responses: Responses, headings: Sequence[str], *, has_scenario: bool) -> dict[str, list[str]]:
    """The numbered series that hold steps: those that say so, or else those whose cells are phrases."""
    found = {name: list(members.values()) for name, members in series_of(headings).items()}
    found = {
        name: members
        for name, members in found.items()
        if _words(responses, members[0]) or not _texts(responses, members[0])
    }
    several = {
        name: members
        for name, members in found.items()
        if (len(members) > 1 or _PLAIN_STEPS.fullmatch(column_key(name)))
        and any(_texts(responses, heading) for heading in members)
        # Q1 and Q2 may each be a box for a whole list, but not Step 1 and Step 2.
        and ((len(members) > 1 and column_key(name) == "step") or not _holds_lists(responses, members[0]))
    }
    named = {
        name: members
        for name, members in several.items()
        if _ABOUT_STEPS.search(name + responses.labels.get(members[0], ""))
    }
    if (named and has_scenario) or (not named and any(_holds_lists(responses, h) for h in headings)):
        return named
    return {
        name: members
        for name, members in several.items()
        if name in named or (_words(responses, members[0]) > 1 and not _NOT_STEPS.search(name))
    }


def _is_padding(responses: Responses, heading: str) -> bool:
    return heading.startswith(UNNAMED) and not _texts(responses, heading)


def _texts(responses: Responses, heading: str) -> list[str]:
    return [text for row in responses.grid.rows[:_ROWS_SEEN] if (text := row.peek(heading))]


def _words(responses: Responses, heading: str) -> float:
    """How many a cell has on average."""
    texts = _texts(responses, heading)
    return sum(len(re.findall(r"[^\W\d_]{2,}", text)) for text in texts) / max(len(texts), 1)


def _holds_numbers(responses: Responses, heading: str) -> bool:
    return all(whole_number(text) is not None for text in _texts(responses, heading))


def _holds_lists(responses: Responses, heading: str) -> bool:
    texts = _texts(responses, heading)
    lists = sum(len(split_steps(text, "|;")) > 1 or listed_steps(text) is not None for text in texts)
    return 2 * lists > len(texts) and not _NOT_STEPS.search(heading + responses.labels.get(heading, ""))


def _scenario_name(responses: Responses, headings: Sequence[str]) -> str:
    """What "Making tea - Step 1" or "List the steps of making tea" is about; "" if they name nothing."""
    questions = ((responses.labels.get(heading) or heading)[:300] for heading in headings)
    letters = zip(*(_QUESTION_CODE.sub("", question) for question in questions), strict=False)
    shared = "".join(alike[0] for alike in takewhile(lambda alike: len(set(alike)) == 1, letters))
    name = _BEFORE_NAME.sub("", shared.replace("_", " ").removeprefix("Answer."))
    if name == shared and len(headings) == 1:
        return ""
    name = _AFTER_NAME.sub("", re.split(r"[.?!,:]\s", name)[0]).strip(" ?\"'“”")
    is_name = 2 < len(name) <= 60 and not _PLAIN_STEPS.fullmatch(column_key(name))
    return name.lower() if is_name and column_key(name) not in ("answer", "question", "text") else ""
