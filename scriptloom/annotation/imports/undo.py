"""Undoing an import. A transaction for each part hides its rows, and `sweep` deletes them in short steps."""

from collections import defaultdict
from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet

from scriptloom.annotation.collection.targets import live_targets, update_target
from scriptloom.annotation.imports.bulk_rows import in_chunks, update_rows
from scriptloom.annotation.imports.esd_changes import free_ids, rename, retire, reword
from scriptloom.annotation.imports.hidden_rows import settle_questions
from scriptloom.annotation.imports.undo_plan import UndoPlan, plan_undo, work_on_site
from scriptloom.annotation.imports.uploads import IMPORT_JOB
from scriptloom.annotation.models import Answer, Esd, GoldStep, ImportRecord, Question, Scenario, Upload
from scriptloom.annotation.scenario_edits import forget_waiting_jobs
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job


def records_of(upload: Upload) -> QuerySet[ImportRecord]:
    if upload.state == Upload.State.IMPORTING and upload.busy:
        raise RefusedError("The import is still under way. Undo it when it has finished.")
    if upload.records.exists():
        return upload.records.all()
    if upload.state == Upload.State.DONE:
        raise RefusedError(
            "This import was made by an earlier release, which kept no record of what it added. "
            "You can exclude its ESDs, or delete its scenarios."
        )
    raise RefusedError("Nothing from this upload is in the project.")


@transaction.atomic
def start_undo(upload: Upload) -> None:
    """Calling this again changes nothing, unless the undo has failed: then it is tried anew."""
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update(no_key=True))
    if upload.state == Upload.State.UNDONE or (upload.state == Upload.State.UNDOING and not upload.failed):
        return
    records_of(upload)
    upload.state = Upload.State.UNDOING
    upload.job = enqueue(IMPORT_JOB, upload.project_id, f"Undo the import of {upload.title}")
    upload.save(update_fields=["job", "state"])


def undo_part(job: Job, record: QuerySet[ImportRecord], plan: UndoPlan) -> set[int]:
    """Call this within a step. Gives the ids of the scenarios that have changed and are still there."""
    if plan.basis != work_on_site(plan.scope):
        plan = plan_undo(record)
    _undo_answers(job, plan)
    _undo_gold(plan.gold)
    _undo_esds(job, plan)
    for scenario in plan.deleted_scenarios:
        forget_waiting_jobs(scenario)
    update_rows(Scenario, (scenario.pk for scenario in plan.deleted_scenarios), staged_by_id=job.pk)
    changed = Scenario.objects.filter(pk__in=plan.scenarios)
    with_gold = GoldStep.objects.filter(esd__scenario__in=plan.scenarios, esd__staged_by=None).values(
        "esd__scenario"
    )
    changed.exclude(pk__in=with_gold).update(gold_origin="")
    for target in live_targets().filter(scenario__in=changed):
        update_target(target)
    for heir in plan.heirs:
        heir.save()
    record.only("pk").delete()
    return set(changed.values_list("pk", flat=True))


def _undo_answers(job: Job, plan: UndoPlan) -> None:
    by_choice = defaultdict(list)
    for pk, choice in plan.answers.items():
        by_choice[choice].append(pk)
    for choice, pks in by_choice.items():
        if choice is None:
            update_rows(Answer, pks, staged_by_id=job.pk)
        else:
            update_rows(Answer, pks, choice=choice)
    update_rows(Question, plan.deleted_questions, staged_by_id=job.pk)
    settle_questions(plan.questions - plan.deleted_questions)


def _undo_gold(gold: Mapping[tuple[int, int], str | None]) -> None:
    groups = defaultdict(list)
    for (esd, number), event in gold.items():
        groups[number, event].append(esd)
    for (number, event), esds in groups.items():
        for some in in_chunks(esds):
            rows = GoldStep.objects.filter(esd__in=some, step=number)
            if event is None:
                rows.delete()
            else:
                rows.update(event=event)


def _undo_esds(job: Job, plan: UndoPlan) -> None:
    retire(plan.withdrawn)
    update_rows(Esd, (esd.pk for esd in plan.withdrawn), withdrawn=True)
    returning = [(earlier, replacement.name) for replacement, earlier, _ in plan.restored]
    free_ids([replacement for replacement, _, _ in plan.restored], "undone")
    rename(returning)
    for _, earlier, excluded in plan.restored:
        earlier.excluded = excluded
        earlier.save(update_fields=["steps", "excluded"])
    reword(plan.reworded)
    update_rows(Esd, (esd.pk for esd in plan.deleted), staged_by_id=job.pk)
