"""How many answers a stored question needs, by three of four or as single answers, and what they settle."""

from collections.abc import Sequence

from django.db.models import QuerySet

from scriptloom.annotation.models import Answer, Question
from scriptloom.crowd.leases import save_slots
from scriptloom.crowd.models import Task
from scriptloom.engine.scripts.answers.agreement import accepted_choice, answers_needed, meaning
from scriptloom.platform.plain_sql import fetch


def counted_choices(question_id: int) -> list[str]:
    sql = """
        SELECT choice FROM annotation_answer
        WHERE question_id = %s AND state = 'counted' AND staged_by_id IS NULL ORDER BY id
    """
    return [choice for (choice,) in fetch(sql, [question_id])]


def answers_missing(question: Question, choices: Sequence[str]) -> int:
    return max((question.answers_bought or answers_needed(choices)) - len(choices), 0)


def settle(question: Question, task: Task | None, *, may_ask: bool) -> None:
    """Bring the question, and its locked task, into line with its counted answers.

    If it needs more answers it is on offer, but only where `may_ask`; otherwise it closes short.
    """
    choices = counted_choices(question.pk)
    wanted = answers_missing(question, choices) if may_ask and task else 0
    was_open = task is not None and task.open
    if task:
        task.open = wanted > 0
        task.slots = max(task.filled + wanted, task.taken)
        save_slots(task)
    if not (wanted and was_open):
        question.state = Question.State.OPEN if wanted else _closed_state(question, choices)
        question.accepted = accepted_choice(choices) or ""
        question.save(update_fields=["state", "accepted", "answers_bought"])


def is_worth_asking(question: Question) -> bool:
    """No run would use a further answer once there is a verdict, or one of the ESDs is excluded."""
    return not (question.verdict or question.source_esd.excluded or question.target_esd.excluded)


def _closed_state(question: Question, choices: Sequence[str]) -> Question.State:
    if accepted_choice(choices):
        return Question.State.ACCEPTED
    if question.answers_bought:
        by_meanings = {0: Question.State.UNASKED, 1: Question.State.ANSWERED}
        return by_meanings.get(len(set(map(meaning, choices))), Question.State.UNSETTLED)
    if choices or question.answers.filter(state=Answer.State.SET_ASIDE).exists():
        return Question.State.UNSETTLED
    return Question.State.UNASKED


def close_questions(questions: QuerySet[Question]) -> None:
    """Take those that are open off offer. Answers that are under way will be kept as late ones."""
    still_open = {
        question.task_id: question
        for question in questions.filter(state=Question.State.OPEN, task__isnull=False)
    }
    tasks = Task.objects.filter(pk__in=questions.filter(state=Question.State.OPEN).values("task"))
    for task in tasks.select_for_update(no_key=True).order_by("pk"):
        if task.pk in still_open:
            settle(still_open[task.pk], task, may_ask=False)
