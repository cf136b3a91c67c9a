"""Which questions a worker sees next."""

import random

from django.db import transaction

from scriptloom.annotation.alignment.checks import check_is_due, checks_in_a_visit
from scriptloom.annotation.alignment.failed_checks import is_in_doubt
from scriptloom.annotation.models import Esd, Question, Scenario, Study
from scriptloom.crowd.assignments import lock_assignment
from scriptloom.crowd.leases import MOST_ON_A_PAGE, hold, lease_page_patiently
from scriptloom.crowd.models import Assignment, Lease, Task
from scriptloom.crowd.pools import offer_for
from scriptloom.platform.plain_sql import columns, fetch, fetch_models, row_lock

_HELD = f"""
    SELECT {columns(lease=Lease, task=Task, question=Question, scenario=Scenario, source=Esd, target=Esd)}
    FROM crowd_lease lease
    JOIN crowd_task task ON task.id = lease.task_id
    JOIN annotation_question question ON question.task_id = task.id
    JOIN annotation_scenario scenario ON scenario.id = question.scenario_id
    JOIN annotation_esd source ON source.id = question.source_esd_id
    JOIN annotation_esd target ON target.id = question.target_esd_id
    WHERE lease.assignment_id = %s AND lease.state = 'held'
    ORDER BY lease.id
"""

# The worker has not had the task, and wrote neither of its ESDs.
_FOR_THE_WORKER = """
    NOT EXISTS (
        SELECT 1 FROM crowd_lease lease
        WHERE lease.task_id = task.id AND lease.worker_id = %(worker)s AND lease.state <> 'freed'
    ) AND NOT EXISTS (
        SELECT 1 FROM annotation_question question
        JOIN annotation_esd source ON source.id = question.source_esd_id
        JOIN annotation_esd target ON target.id = question.target_esd_id
        WHERE question.task_id = task.id AND (source.author_id = %(worker)s OR target.author_id = %(worker)s)
    )
"""
# The same tasks as `offer_for` gives, which a test holds it to.
_ON_OFFER = f"""
    SELECT task.id FROM crowd_task task
    WHERE task.pool_id = %(pool)s AND task.open AND task.taken < task.slots AND {_FOR_THE_WORKER}
"""
_FIRST = f"{_ON_OFFER} ORDER BY task.filled DESC, task.id LIMIT 1"
_REST_OF_GROUP = f'{_ON_OFFER} AND task."group" = %(group)s AND task.id <> %(first)s LIMIT %(most)s'
_TAKE_SLOTS = """
    WITH chosen AS ({tasks} {lock})
    UPDATE crowd_task SET taken = taken + 1 WHERE id IN (SELECT id FROM chosen) RETURNING id, "group"
"""
# It starts from the project's few checks. A join would let the database read all of a scenario's questions.
_NEWEST_CHECKS = f"""
    SELECT task.id FROM crowd_task task
    WHERE task.grades AND task.pool_id IN (SELECT id FROM crowd_pool WHERE project_id = %(project)s)
    AND {_FOR_THE_WORKER} AND (
        SELECT asked.scenario_id FROM annotation_question asked WHERE asked.task_id = task.id
    ) IN (
        SELECT track.scenario_id FROM annotation_track track WHERE track.study_id = %(study)s
    ) AND (%(without_work)s OR ({_FIRST}) IS NOT NULL)
    ORDER BY task.id DESC LIMIT 50
"""


def current_page(assignment: Assignment) -> list[Lease]:
    """The leases that the worker holds, each with `task.question`; taken now if they hold none."""
    page = _held(assignment)
    if page or not assignment.room:
        return page
    pool = assignment.pool
    with transaction.atomic():
        lock_assignment(assignment)
        needs_page = assignment.room and not _held(assignment)
        if needs_page and not lease_next_page(assignment, Study.objects.get(pool=pool)):
            lease_page_patiently(offer_for(pool, assignment.worker), pool, assignment, most=assignment.room)
    return _held(assignment)


def lease_next_page(assignment: Assignment, study: Study) -> list[Lease]:
    """For a locked assignment that holds no lease. Tasks that others have locked are passed over."""
    if not assignment.room:
        return []
    if check_is_due(assignment, study) and (check := _lease_check(assignment, study, without_work=False)):
        return check
    if tasks := _take_slots(assignment):
        return hold(tasks, assignment.pool, assignment)
    # A small study can run out of questions before a careless worker has had enough checks to be stopped.
    has_room = assignment.checks < checks_in_a_visit(study, assignment.size)
    if assignment.done and has_room and is_in_doubt(assignment.worker, study):
        return _lease_check(assignment, study, without_work=True)
    return []


def _held(assignment: Assignment) -> list[Lease]:
    rows = fetch_models(_HELD, [assignment.pk], Lease, Task, Question, Scenario, Esd, Esd)
    for lease, task, question, scenario, source, target in rows:
        lease.task, task.question = task, question
        question.scenario, question.source_esd, question.target_esd = scenario, source, target
    return [lease for lease, *_ in rows]


def _take_slots(assignment: Assignment) -> list[Task]:
    """Of the first task on offer, and of others of its group."""
    lock = row_lock("FOR NO KEY UPDATE OF task SKIP LOCKED")
    offer = {"pool": assignment.pool_id, "worker": assignment.worker_id}
    rows = fetch(_TAKE_SLOTS.format(tasks=_FIRST, lock=lock), offer)
    if not rows:
        return []
    [(first, group)] = rows
    if group and assignment.room > 1:
        rest = {"first": first, "group": group, "most": min(assignment.room, MOST_ON_A_PAGE) - 1}
        rows += sorted(fetch(_TAKE_SLOTS.format(tasks=_REST_OF_GROUP, lock=lock), offer | rest))
    return [Task(pk=task_id) for task_id, _ in rows]


def _lease_check(assignment: Assignment, study: Study, *, without_work: bool) -> list[Lease]:
    """Only while questions are on offer too, unless `without_work`."""
    offer = {"pool": assignment.pool_id, "worker": assignment.worker_id}
    scope = {"project": assignment.pool.project_id, "study": study.pk, "without_work": without_work}
    rows = fetch(_NEWEST_CHECKS, offer | scope)
    if not rows:
        return []
    [task_id] = random.Random(f"{assignment.pk}:{assignment.done}:check").choice(rows)
    return hold([Task(pk=task_id)], assignment.pool, assignment, is_check=True)
