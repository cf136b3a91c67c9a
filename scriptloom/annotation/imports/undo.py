"""Undoing an import. One transaction hides its rows, and `sweep` then deletes them in short steps."""

from collections import defaultdict
from collections.abc import Mapping

from django.db import transaction

from scriptloom.annotation.collection.targets import live_targets, update_target
from scriptloom.annotation.imports.esd_changes import free_ids, rename, retire, reword
from scriptloom.annotation.imports.hidden_rows import in_chunks, settle_questions
from scriptloom.annotation.imports.undo_plan import UndoPlan, plan_undo, work_on_site
from scriptloom.annotation.imports.uploads import IMPORT_JOB
from scriptloom.annotation.models import Answer, Esd, GoldStep, ImportRecord, Question, Scenario, Upload
from scriptloom.annotation.scenario_edits import forget_waiting_jobs
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job


def record_of(upload: Upload) -> ImportRecord:
    record = ImportRecord.objects.filter(upload=upload).select_related("upload__project").first()
    if record:
        return record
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
    record_of(upload)
    upload.state = Upload.State.UNDOING
    upload.job = enqueue(IMPORT_JOB, upload.project_id, f"Undo the import of {upload.title}")
    upload.save(update_fields=["job", "state"])


def undo_import(job: Job, upload: Upload, plan: UndoPlan) -> set[int]:
    """Call this within a step. Gives the ids of the scenarios that have changed and are still there.

    The plan is made beforehand, since that is slow and a step keeps workers waiting.
    """
    record = ImportRecord.objects.filter(upload=upload)
    if plan.basis != work_on_site(upload.project_id):
        plan = plan_undo(record_of(upload))
    _undo_answers(job, plan)
    _undo_gold(plan.gold)
    _undo_esds(job, plan)
    for scenario in plan.deleted_scenarios:
        forget_waiting_jobs(scenario)
        Scenario.objects.filter(pk=scenario.pk).update(staged_by=job)
    changed = Scenario.objects.filter(pk__in=plan.scenarios)
    with_gold = GoldStep.objects.filter(esd__staged_by=None).values("esd__scenario")
    changed.exclude(pk__in=with_gold).update(gold_origin="")
    for target in live_targets().filter(scenario__in=changed):
        update_target(target)
    for later in plan.later:
        later.save()
    record.delete()
    Upload.objects.filter(pk=upload.pk).update(state=Upload.State.UNDONE)
    return set(changed.values_list("pk", flat=True))


def _undo_answers(job: Job, plan: UndoPlan) -> None:
    by_choice = defaultdict(list)
    for pk, choice in plan.answers.items():
        by_choice[choice].append(pk)
    for choice, pks in by_choice.items():
        change = {"staged_by": job} if choice is None else {"choice": choice}
        for some in in_chunks(pks):
            Answer.objects.filter(pk__in=some).update(**change)
    for some in in_chunks(plan.deleted_questions):
        Question.objects.filter(pk__in=some).update(staged_by=job)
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
    for some in in_chunks(esd.pk for esd in plan.withdrawn):
        Esd.objects.filter(pk__in=some).update(withdrawn=True)
    returning = [(earlier, replacement.name) for replacement, earlier, _ in plan.restored]
    free_ids([replacement for replacement, _, _ in plan.restored], "undone")
    rename(returning)
    for _, earlier, excluded in plan.restored:
        earlier.excluded = excluded
        earlier.save(update_fields=["steps", "excluded"])
    reword(plan.reworded)
    for some in in_chunks(esd.pk for esd in plan.deleted):
        Esd.objects.filter(pk__in=some).update(staged_by=job)
