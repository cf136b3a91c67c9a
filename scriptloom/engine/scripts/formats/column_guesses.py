"""A guess at a table's columns, from its headings and its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from scriptloom.engine.files.grids import UNNAMED, Grid, series_of
from scriptloom.engine.files.records import column_key
from scriptloom.engine.scripts.formats.column_samples import Column, sample_columns
from scriptloom.engine.scripts.formats.columns import STEP_NUMBER, Columns
from scriptloom.engine.scripts.formats.responses import ASSIGNMENT, Responses

# Patterns for a heading's key, the likeliest first.
_PERSON = "participant|author|respondent|subject|worker|annotator|writer|person|user|teilnehmer"
_AUTHOR = (
    "esd(id)?",
    f"({_PERSON}|script)(id|no|number|code)?",
    "responseid",
    "prolific(p?id)?|pid|yourid|id",
    "username|who",
    ".*(your|participant|prolific|worker|student).*(id|code|number)",
)
_SCENARIO = (
    "(input)?s[cz][eé]nario(name)?",
    "(input)?(activity|task|topic|story)(name)?",
    "(input)?(title|name)",
)
_ORDER = ("(step|event)?(order|position|number|num|no|nr|index|rank|slot|seq|sequence)|step(id)?|n",)
_TEXT = ("(step|event)?(text|description)|steps?|events?|action|sentence|response|answer",)
_PLAIN_STEPS = re.compile(r"(answer)?(step|event)s?")
_IN_TURN = re.compile(
    r"\b(first|second|third|\w+th step|\d+(st|nd|rd|th)|next|then|last|final)\b", re.IGNORECASE
)
_QUESTION_CODE = re.compile(r"^(?=\S*\d)\S+[.:)] ")
_BEFORE_NAME = re.compile(
    r"^.*\b(?:(?:steps?|events?) (?:of|for|in|involved in|to|when)"
    r"|how (?:do |would )?you|think (?:about|of)) ",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(r"(?:[\s\-–—:_.\[(]|\b(?:step|event|schritt|étape|paso)s?\b|\d)*$", re.IGNORECASE)

# The columns of one scenario's steps.
Group = list[Column]


def guess_columns(responses: Responses) -> tuple[Columns, bool]:
    """The guess, and whether the headings leave no doubt about it."""
    columns = sample_columns(responses)
    people = next((column.heading for column in columns if column.holds_people), "")
    author = ASSIGNMENT if responses.from_mturk else _named(_AUTHOR, columns) or people
    scenario = _named(_SCENARIO, [column for column in columns if not column.holds_people])
    inputs = [c.heading for c in columns if responses.from_mturk and c.key.startswith("input")]
    if not scenario and len(inputs) == 1:
        scenario = inputs[0]
    assigned = _scenario_series(responses.grid)
    free = [
        column
        for column in columns
        if column.heading not in (author, scenario, *assigned)
        and (column.texts or not column.heading.startswith(UNNAMED))
        and (column.key.startswith("answer") or not responses.from_mturk)
    ]
    likely = [column for column in free if column.may_hold_steps]
    groups = _groups(likely)
    if not groups:
        guess = _single_column(responses.grid, free, author, scenario)
        keys = [column_key(heading) for heading in (*guess.steps, author)]
        return guess, keys == ["steps", "esd"] and not guess.order
    if len(groups) > 1:
        fits = len(assigned) == len(groups)
        names = (
            [f"{{{heading}}}" for heading in assigned] if fits else _scenario_names(responses.grid, groups)
        )
        entries = [
            f"{name}={entry}"
            for name, group in zip(names, groups, strict=True)
            for entry in _entries(responses.grid, group)
        ]
        return Columns(entries, author, scenario, ""), False
    [group] = groups
    name = "" if scenario else _scenario_name(group)
    # Such as "Last step", or a heading left blank: reading the series alone would lose it without a word.
    whole = [column for column in likely if column in group or _is_stray(column)]
    entries = _entries(responses.grid, group if len(whole) == len(group) else whole)
    guess = Columns([f"{name}={entry}" if name else entry for entry in entries], author, scenario, "")
    if len(whole) > len(group) or len(entries) > 1:
        return guess, False
    if responses.from_mturk:
        return guess, bool(scenario) or not inputs
    ours = column_key(author) == "esd" and column_key(scenario) == "scenario"
    is_clear = ours or group[0].holds_json_lists or len(free) == len(group)
    return guess, is_clear and bool(_PLAIN_STEPS.fullmatch(column_key(entries[0])))


def _named(patterns: Sequence[str], columns: Sequence[Column]) -> str:
    for pattern in patterns:
        for column in columns:
            if column.texts and any(
                re.fullmatch(pattern, key) for key in (column.key, column_key(column.label))
            ):
                return column.heading
    return ""


def _scenario_series(grid: Grid) -> list[str]:
    """Such as "Scenario 1" and "Scenario 2", which say what each set of steps in the row is about."""
    for name, members in series_of(grid.headings).items():
        if len(members) > 1 and any(re.fullmatch(pattern, column_key(name)) for pattern in _SCENARIO):
            return list(members.values())
    return []


def _groups(columns: Sequence[Column]) -> list[Group]:
    """Those that say that they hold steps, or else those whose cells look like it."""
    lists = [column for column in columns if column.holds_lists]
    if plain := [c for c in lists if c.holds_json_lists and _PLAIN_STEPS.fullmatch(c.key)]:
        return [[column] for column in plain]
    series = [group for group in _numbered(columns) if any(column.texts for column in group)]
    if named := [group for group in series if group[0].is_about_steps]:
        return named
    if any(column.is_about_steps for column in lists):
        # Ticked boxes look like a list too, but are not on lines of their own.
        lists = [column for column in lists if column.is_about_steps or "\n" in "".join(column.texts)]
    # Where "Steps 1" holds lists, "Steps 2" does too, even if people wrote them with commas.
    siblings = {re.sub("[0-9]+", "", c.key) for c in lists if _PLAIN_STEPS.match(c.key)}
    lists = [c for c in columns if c in lists or (c.texts and re.sub("[0-9]+", "", c.key) in siblings)]
    in_turn = [column for column in columns if column.texts and _IN_TURN.search(column.question)]
    phrases = [group for group in series if group[0].words > 1]
    return [[column] for column in lists] or ([in_turn] if len(in_turn) > 1 else phrases)


def _numbered(columns: Sequence[Column]) -> list[Group]:
    """By the numbers of the steps in their questions, or else by those in their headings."""
    asked: dict[tuple[str, int], Group] = {}
    seen: Counter[tuple[str, int]] = Counter()
    others = {}
    for column in columns:
        if found := STEP_NUMBER.search(column.label):
            start = column_key(column.label[: found.start()][-150:])
            seen[start, int(found[1])] += 1
            asked.setdefault((start, seen[start, int(found[1])]), []).append(column)
        else:
            others[column.heading] = column
    groups = list(asked.values())
    for name, members in series_of(others).items():
        group, key = [others[heading] for heading in members.values()], column_key(name)
        # Q1 and Q2 may each be a box for a whole list, but not Step 1 and Step 2.
        is_series = (len(group) > 1 and key == "step") or not group[0].holds_lists
        if is_series and (len(group) > 1 or _PLAIN_STEPS.fullmatch(key)) and not re.fullmatch(_PERSON, key):
            groups += ([others[members[number]] for number in run] for run in _runs(list(members)))
    return groups


def _runs(numbers: list[int]) -> list[list[int]]:
    """Excel tells a repeated heading apart by a digit, so a second "Step 1" and "Step 2" are 12 and 22."""
    first = [number for place, number in enumerate(numbers, 1) if number == place]
    rest = numbers[len(first) :]
    repeats = [
        [number for number in rest if number % 10 == digit] for digit in sorted({n % 10 for n in rest})
    ]
    are_repeats = all(run[1:] and [n // 10 for n in run] == first[: len(run)] for run in repeats)
    return [first, *repeats] if are_repeats else [numbers]


def _is_stray(column: Column) -> bool:
    says_step = "step" in column.key or re.search(r"\bstep\b", column.label, re.IGNORECASE)
    return bool(column.texts and (says_step or column.heading.startswith(UNNAMED)))


def _single_column(grid: Grid, free: Sequence[Column], author: str, scenario: str) -> Columns:
    """Each row holds one step, or a whole list that has only commas or full stops in it."""
    numbers = [column for column in free if column.holds_numbers]
    order = _named(_ORDER, numbers) or next((column.heading for column in numbers if column.words), "")
    rest = [column for column in free if column.texts and column.may_hold_steps and column not in numbers]
    likeliest = max(
        rest, key=lambda column: (column.words > 1 and column.is_about_steps, column.words), default=None
    )
    text = _named(_TEXT, rest) or (likeliest.heading if likeliest else "")
    people = [c.heading for c in rest if re.fullmatch(f"({_PERSON})[0-9]+", c.key)]
    if order and people[1:]:
        return Columns(people, "", scenario, order)
    if order and not (author and _repeats(grid, author)):
        others = (column.heading for column in free if column.heading not in (text, order) and column.texts)
        owners = (h for h in others if _repeats(grid, h) and not _repeats(grid, h, scenario, order))
        author = next(owners, "")
    name = "" if scenario else "".join(_scenario_name([c]) for c in rest if c.heading == text)
    return Columns([f"{name}={text}" if name else text] if text else [], author, scenario, order)


def _repeats(grid: Grid, *headings: str) -> bool:
    return len({tuple(map(row.peek, headings)) for row in grid.rows}) < len(grid.rows)


def _entries(grid: Grid, group: Group) -> list[str]:
    """The name of the series, if it has just these columns."""
    headings = [column.heading for column in group]
    alike = (name for name, members in series_of(grid.headings).items() if {*members.values()} == {*headings})
    name = "" if group[0].holds_lists and len(group) == 1 else next(alike, "")
    return [name] if name else headings


def _scenario_names(grid: Grid, groups: Sequence[Group]) -> list[str]:
    """All different, so that no two scenarios are run together."""
    for names in (
        [_scenario_name(group) for group in groups],
        # A loop of Qualtrics puts what it is about before the question.
        [group[0].label.partition(" - ")[0].lower()[:60] for group in groups],
        [_entries(grid, group)[0].strip("*_ .").lower() for group in groups],
    ):
        if len(set(names) - {""}) == len(groups):
            return names
    return [f"scenario {number}" for number in range(1, len(groups) + 1)]


def _scenario_name(group: Group) -> str:
    """What "Making tea - Step 1" or "List the steps of making tea" is about; "" if they name nothing."""
    questions = ((column.label or column.heading)[:300] for column in group)
    letters = zip(*(_QUESTION_CODE.sub("", question) for question in questions), strict=False)
    shared = "".join(alike[0] for alike in takewhile(lambda alike: len(set(alike)) == 1, letters))
    name = _BEFORE_NAME.sub("", shared.replace("_", " ").removeprefix("Answer."))
    if name == shared and (len(group) == 1 or not _is_series(group)):
        return ""
    name = _AFTER_NAME.sub("", re.split(r"[.?!,:]\s", name)[0]).strip(" ?\"'“”")
    is_name = 2 < len(name) <= 60 and column_key(name) not in ("answer", "question", "text")
    return name.lower() if is_name else ""


def _is_series(group: Group) -> bool:
    return all(re.search("[0-9]", column.label or column.heading) for column in group)
