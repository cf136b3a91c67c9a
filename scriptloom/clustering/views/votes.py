"""Questions with their answers, in words."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Prefetch, QuerySet

from scriptloom.annotation.models import Answer, Esd, Question
from scriptloom.engine.scripts.answers.agreement import meaning
from scriptloom.engine.scripts.answers.choices import NONE, named_step


@dataclass(frozen=True, slots=True)
class Vote:
    words: str
    count: int
    holds: bool


@dataclass(frozen=True, slots=True)
class Tally:
    """The counted answers to a question, the most given first."""

    question: Question
    votes: list[Vote]
    simulated: bool

    @property
    def verdict(self) -> str:
        return in_words(self.question.verdict, self.question.target_esd)


def with_answers(questions: QuerySet[Question]) -> QuerySet[Question]:
    answers = Prefetch("answers", Answer.objects.select_related("worker").order_by("pk"))
    return questions.select_related("source_esd", "target_esd", "adjudicator").prefetch_related(answers)


def tally(question: Question) -> Tally:
    counted = [answer for answer in question.answers.all() if answer.state == Answer.State.COUNTED]
    outcome = meaning(question.verdict) if question.verdict else question.accepted
    votes = [
        Vote(in_words(choice, question.target_esd), count, meaning(choice) == outcome)
        for choice, count in Counter(answer.choice for answer in counted).most_common()
    ]
    return Tally(question, votes, any(answer.worker.simulated for answer in counted))


def in_words(choice: str, target: Esd) -> str:
    if (step := named_step(choice)) is not None:
        return f"“{target.text_of(step)}”"
    if choice == NONE:
        return "No step matches"
    place, *numbers = choice.split("_")
    return f"No step; it belongs {place} step{'s' * (len(numbers) > 1)} {' and '.join(numbers)}"
