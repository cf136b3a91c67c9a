"""Storing the questions that the engine has chosen, and reading them back."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import F, Q, QuerySet, Sum
from django.db.models.functions import Greatest

from scriptloom.annotation.alignment.votes import counted_choices
from scriptloom.annotation.models import Answer, Question, Scenario, Study, Track
from scriptloom.crowd.models import Task
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.answers.agreement import QUORUM

_SHORT_OF_AGREEMENT = [Question.State.ANSWERED, Question.State.UNSETTLED]
SPENDING_STATES = [Question.State.OPEN, Question.State.ACCEPTED, *_SHORT_OF_AGREEMENT]


def budget_spent(track: Track) -> int:
    """In the study's unit, with what is on offer. Checks, late answers and those set aside spend none."""
    spending = track.questions.filter(state__in=SPENDING_STATES)
    if not track.study.single_answers:
        return spending.count()
    on_offer = Q(state=Question.State.OPEN)
    given, bought = Sum("task__filled", filter=~on_offer, default=0), Sum("answers_bought", filter=on_offer)
    return sum(count or 0 for count in spending.aggregate(given=given, bought=bought).values())


def answers_in(study: Study) -> QuerySet[Answer]:
    """An answer belongs to the study in which it was given, also where its check came from an earlier one."""
    given_here = Q(lease__assignment__pool=study.pool_id) | Q(lease=None, question__track__study=study)
    return Answer.objects.filter(given_here, question__scenario__in=study.tracks.values("scenario"))


def question_values(scenario: Scenario, questions: QuerySet[Question]) -> list[values.Question]:
    rows = questions.order_by("pk").values_list("source_esd__name", "source_step", "target_esd__name")
    return [values.Question(scenario.name, *row) for row in rows]


def asked_questions(track: Track) -> list[values.Question]:
    """Those that the track's next round cannot ask, including any that an import is still storing."""
    stored = Question.with_staged.filter(scenario=track.scenario).exclude(state=Question.State.UNASKED)
    return question_values(track.scenario, stored.exclude(pk__in=_open_to_second_opinion(track)))


def _open_to_second_opinion(track: Track) -> QuerySet[Question]:
    """Only the track's own, so that each answer is on the budget of the study that bought it."""
    singly = track.questions.filter(answers_bought__isnull=False, state__in=_SHORT_OF_AGREEMENT)
    return singly.filter(verdict="", task__filled__lt=QUORUM)


def claim_rows(track: Track, wanted: Sequence[values.Question]) -> list[Question | None]:
    """For each question a row on this track, not yet saved; `None` for one that is taken."""
    scenario = track.scenario
    esds = list(scenario.esds.filter(excluded=False).values_list("name", "pk", "steps"))
    esd_ids = {name: pk for name, pk, _ in esds}
    # An import may have replaced an ESD since the questions were chosen.
    step_ids = {(name, number): pk for name, pk, steps in esds for number, _ in steps}
    stored = {
        (row.source_esd_id, row.source_step, row.target_esd_id): row
        for row in Question.with_staged.filter(scenario=scenario)
    }
    again = set(_open_to_second_opinion(track).values_list("pk", flat=True))
    rows: list[Question | None] = []
    for question in wanted:
        source = step_ids.get((question.source_esd, question.source_step))
        target = esd_ids.get(question.target_esd)
        row = stored.get((source, question.source_step, target)) if source and target else None
        if row and (row.state == Question.State.UNASKED or row.pk in again):
            row.track = track
            rows.append(row)
        elif row is None and source and target:
            place = {"source_esd_id": source, "source_step": question.source_step, "target_esd_id": target}
            rows.append(Question(scenario=scenario, track=track, **place))
        else:
            rows.append(None)
    return rows


def open_questions(track: Track, chosen: Sequence[values.ChosenQuestion]) -> int:
    """Put these questions on offer in the track's current round, and say how many that was."""
    rows = []
    single = track.study.single_answers
    slots = 1 if single else QUORUM
    for row, choice in zip(claim_rows(track, [choice.question for choice in chosen]), chosen, strict=True):
        if row:
            row.state, row.round, row.reason = Question.State.OPEN, track.round, choice.reason
            had = len(counted_choices(row.pk)) if row.pk else 0
            row.answers_bought = had + 1 if single else None
            rows.append(row)
    sharing = Counter(map(_pair_of_esds, rows))
    tasks = [
        Task(pool_id=track.study.pool_id, slots=slots, group=pair if sharing[pair] > 1 else "")
        for pair in map(_pair_of_esds, rows)
    ]
    Task.objects.bulk_create(task for row, task in zip(rows, tasks, strict=True) if row.task_id is None)
    for row, task in zip(rows, tasks, strict=True):
        if row.task_id is None:
            row.task = task
        else:
            # The task is reused because its leases keep a worker from getting the same question twice.
            Task.objects.filter(pk=row.task_id).update(
                pool=task.pool_id, group=task.group, slots=Greatest(F("filled") + slots, "taken"), open=True
            )
        if row.pk:
            row.save()
    Question.objects.bulk_create(row for row in rows if row.pk is None)
    return len(rows)


def _pair_of_esds(question: Question) -> str:
    return "-".join(map(str, sorted([question.source_esd_id, question.target_esd_id])))
