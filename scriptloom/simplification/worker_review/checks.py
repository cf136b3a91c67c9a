"""Check questions: where they come from, when a worker gets one, and who fails them."""

import math
import random

from django.db.models import Q, QuerySet

from scriptloom.crowd.leases import new_to
from scriptloom.crowd.models import Assignment, Task, Worker
from scriptloom.review.models import Case
from scriptloom.simplification.models import Question, Reply, Split, WorkerReview
from scriptloom.simplification.review_plan import PROPOSED
from scriptloom.simplification.verdicts import ACCEPTED, Reason
from scriptloom.simplification.worker_review.question_text import question_about

CHECK_SHARE = 0.2
ENOUGH_CHECKS = 4
ACCURACY_BAR = 0.7
_OF_EACH_SORT = 12

State = Question.State
# A check holds only while the verdict that it rests on does.
_HOLDS = (
    Q(state=State.SPOILT_CHECK)
    | Q(state=State.GOOD_CHECK, split__case__decision__verdict=ACCEPTED)
    | Q(state=State.BAD_CHECK, split__case__decision__reason=Reason.MEANING.value)
)


def settled_by_members(splits: QuerySet[Split]) -> QuerySet[Split]:
    return splits.filter(
        Q(case__state=Case.State.ADJUDICATED) | Q(case__state=Case.State.AGREED, case__task__filled__gt=0)
    )


def add_checks(review: WorkerReview) -> None:
    proposed = review.document.splits.filter(route__in=PROPOSED).select_related("sentence__paragraph")
    settled = settled_by_members(proposed)
    sources = {
        State.GOOD_CHECK: settled.filter(case__decision__verdict=ACCEPTED),
        State.BAD_CHECK: settled.filter(case__decision__reason=Reason.MEANING.value),
        # A spoilt rewrite is wrong whether or not the split was right.
        State.SPOILT_CHECK: proposed,
    }
    for state, splits in sources.items():
        made = review.questions.filter(state=state)
        unused = splits.exclude(questions__in=made).order_by("draw")
        for split in unused[: max(_OF_EACH_SORT - made.count(), 0)]:
            if check := question_about(review, split, spoilt=state == State.SPOILT_CHECK):
                check.task = Task.objects.create(pool=review.pool, slots=0, open=False, grades=True)
                check.state = state
                check.save()


def checks_in_a_visit(size: int) -> int:
    """A visit always has room for real work."""
    return min(math.ceil(CHECK_SHARE * size), size - 1)


def due_check(assignment: Assignment) -> Task | None:
    """Checks come early, but in no pattern that a worker could learn."""
    chance = random.Random(f"{assignment.token}:{assignment.done}")
    is_overdue = 3 * assignment.checks < assignment.done - 1
    if assignment.checks >= checks_in_a_visit(assignment.size) or not (is_overdue or chance.random() < 0.5):
        return None
    new = Task.objects.filter(new_to(assignment.worker), pool=assignment.pool_id, grades=True)
    checks = list(Question.objects.filter(_HOLDS, task__in=new).select_related("task").order_by("pk"))
    # Good and bad ones take turns, so that always giving the same reply fails half of them.
    wants_good = (assignment.checks + assignment.pk) % 2 == 0
    fitting = [check for check in checks if (check.state == State.GOOD_CHECK) == wants_good]
    return chance.choice(fitting or checks).task if checks else None


def grades_of(worker: Worker) -> dict[int, bool]:
    """By the reply's id. Either way of refusing a bad rewrite is right."""
    holding = Question.objects.filter(_HOLDS, replies__worker=worker)
    replies = worker.split_replies.filter(question__in=holding).values_list("pk", "choice", "question__state")
    return {pk: (choice == Reply.Choice.GOOD) == (state == State.GOOD_CHECK) for pk, choice, state in replies}


def fails_checks(worker: Worker) -> bool:
    if worker.trusted or worker.excluded:
        return False
    grades = list(grades_of(worker).values())
    return len(grades) >= ENOUGH_CHECKS and sum(grades) < ACCURACY_BAR * len(grades)
