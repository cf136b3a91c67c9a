"""What each column of a table seems to hold, by its heading, its question and its first cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from scriptloom.engine.files.personal_columns import COMMENTS, is_pseudonym
from scriptloom.engine.files.records import column_key
from scriptloom.engine.scripts.formats.columns import STEP_NUMBER, step_number
from scriptloom.engine.scripts.formats.responses import Responses
from scriptloom.engine.scripts.formats.step_lists import is_list, listed_steps

_CELLS_SEEN = 30
_ABOUT_STEPS = re.compile(r"step|event|action|schritt|étape|paso", re.IGNORECASE)
_ASKS_FOR_STEPS = re.compile(r"\bsteps? (of|for|in|involved|to|when)\b", re.IGNORECASE)
_OTHER_QUESTION = re.compile(
    r"consent|\b(agree|age|gender|(native|first) language)\b|\btiming -|meta info", re.IGNORECASE
)
_BOOKKEEPING = re.compile(
    r"(start|end|recorded|completion|lastmodified)(date|time)|timestamp|status|finished|responseset"
    r"|distributionchannel|userlanguage|tags"
)
# A point on a scale, or ticked boxes as Microsoft Forms writes them.
_CHOICE = re.compile(r".*\b(dis)?agree|.*\b(un)?(likely|familiar)|([^;]+;)+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Column:
    """`label` is the question that a survey tool puts below the heading. No text is empty."""

    heading: str
    label: str
    texts: Sequence[str]

    @property
    def key(self) -> str:
        return column_key(self.heading)

    @property
    def question(self) -> str:
        return f"{self.heading[:500]} {self.label[:500]}"

    @property
    def words(self) -> float:
        """How many a cell has on average."""
        found = sum(len(re.findall(r"[^\W\d_]{2,}", text)) for text in self.texts)
        return found / max(len(self.texts), 1)

    @property
    def is_about_steps(self) -> bool:
        return bool(_ABOUT_STEPS.search(self.question))

    @property
    def holds_numbers(self) -> bool:
        return bool(self.texts) and all(step_number(text) is not None for text in self.texts)

    @property
    def holds_people(self) -> bool:
        return bool(self.texts) and all(map(is_pseudonym, self.texts))

    @property
    def holds_lists(self) -> bool:
        return 2 * sum(map(is_list, self.texts)) > len(self.texts)

    @property
    def holds_json_lists(self) -> bool:
        return bool(self.texts) and listed_steps(self.texts[0]) is not None

    @property
    def may_hold_steps(self) -> bool:
        if self.holds_people or _BOOKKEEPING.fullmatch(self.key) or (self.texts and not self.words):
            return False
        if found := STEP_NUMBER.search(self.question):
            return not COMMENTS.search(self.question, found.end())
        if _ASKS_FOR_STEPS.search(self.question):
            return True
        is_choice = bool(self.texts) and all(_CHOICE.fullmatch(text[:300]) for text in self.texts)
        is_other = COMMENTS.search(self.question) or _OTHER_QUESTION.search(self.question)
        return not (is_other or (is_choice and not self.is_about_steps))


def sample_columns(responses: Responses) -> list[Column]:
    """Each is sampled on its own, since a question may have been put only to the later respondents."""
    rows = responses.grid.rows
    return [
        Column(
            heading,
            responses.labels.get(heading, ""),
            list(islice(filter(None, (row.peek(heading) for row in rows)), _CELLS_SEEN)),
        )
        for heading in responses.grid.headings
    ]
