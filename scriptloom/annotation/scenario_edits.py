"""Renaming, joining and deleting scenarios, and correcting a step's text."""

from django.db import transaction

from scriptloom.annotation.imports.esd_changes import rename, reword
from scriptloom.annotation.models import Answer, Esd, Question, Scenario, Upload
from scriptloom.annotation.signals import scenario_changed, scenario_renamed, scenarios_joined
from scriptloom.engine.files.limits import MAX_NAME_LENGTH, MAX_STEP_LENGTH
from scriptloom.engine.files.records import clean_name, without_controls
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.formats.joined_scenarios import free_id
from scriptloom.engine.scripts.formats.step_text import tidy_step
from scriptloom.engine.scripts.steps.table import check_size
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job


@transaction.atomic
def rename_scenario(scenario: Scenario, name: str) -> None:
    """Files that use the old name still land in it."""
    name = clean_name(name[: 2 * MAX_NAME_LENGTH])
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise RefusedError(f"A name needs 1 to {MAX_NAME_LENGTH} characters.")
    _check_idle(scenario)
    if name == scenario.name:
        return
    if Scenario.with_staged.filter(project=scenario.project_id, name=name).exists():
        raise RefusedError(f"The project has a scenario “{name}” already. Join the two, if they are one.")
    scenario.former_names, scenario.name = [*scenario.former_names, scenario.name], name
    scenario.save(update_fields=["name", "former_names"])
    scenario_renamed.send(Scenario, scenario=scenario)


@transaction.atomic
def join_scenarios(source: Scenario, target: Scenario) -> None:
    """Move all that the source has to the target, and delete it. An id that is taken gets a prefix."""
    if source.pk == target.pk:
        raise RefusedError("Choose another scenario to join it to.")
    _check_idle(source)
    _check_idle(target)
    if has_had_workers(source):
        raise RefusedError(
            f"“{source.name}” belongs to a study or a collection, so it must stay. "
            "Join the other scenario to this one instead."
        )
    moving, staying = list(source.esds.all()), list(target.esds.all())
    ids = {esd.name for esd in staying}
    taken = ids | {esd.name for esd in moving}
    renamings = []
    for esd in (esd for esd in moving if esd.name in ids):
        renamings.append((esd, free_id(esd.name, source.name, taken)))
        taken.add(renamings[-1][1])
    new_ids = {esd.name: name for esd, name in renamings}
    rename(renamings)
    check_size(values.Scenario(target.name, tuple(e.as_value() for e in staying + moving if not e.excluded)))
    source.esds.update(scenario=target)
    source.questions.update(scenario=target)
    target.import_records.add(*source.import_records.values_list("pk", flat=True))
    scenarios_joined.send(Scenario, source=source, target=target, ids=new_ids)
    target.former_names = [*target.former_names, *source.former_names, source.name]
    target.gold_origin = "; ".join(dict.fromkeys(filter(None, (target.gold_origin, source.gold_origin))))
    target.save(update_fields=["former_names", "gold_origin"])
    forget_waiting_jobs(source)
    source.delete()
    scenario_changed.send(Scenario, scenario=target)


@transaction.atomic
def delete_scenario(scenario: Scenario) -> None:
    """With its ESDs, imported answers, gold events, runs and corrections."""
    _check_idle(scenario)
    if has_had_workers(scenario):
        raise RefusedError(
            f"“{scenario.name}” belongs to a study or a collection, whose work is never deleted. "
            "You can exclude its ESDs."
        )
    forget_waiting_jobs(scenario)
    Answer.with_staged.filter(question__scenario=scenario).delete()
    Question.with_staged.filter(scenario=scenario).delete()
    scenario.delete()


@transaction.atomic
def correct_step(esd: Esd, number: int, text: str) -> bool:
    """Say whether that changed it. Answers, gold events and corrections stay with the step."""
    text = tidy_step(" ".join(without_controls(text[: 2 * MAX_STEP_LENGTH]).split()))
    if not 0 < len(text) <= MAX_STEP_LENGTH:
        raise RefusedError(f"A step needs some text, of at most {MAX_STEP_LENGTH:,} characters.")
    _check_no_import(esd.scenario)
    esd.refresh_from_db()
    if number not in esd.numbers:
        raise RefusedError("The ESD has no such step.")
    if esd.text_of(number) == text:
        return False
    esd.uncorrected = esd.uncorrected or esd.steps
    reword([(esd, [[own, text if own == number else old] for own, old in esd.steps])])
    scenario_changed.send(Scenario, scenario=esd.scenario)
    return True


def has_had_workers(scenario: Scenario) -> bool:
    return scenario.tracks.exists() or scenario.targets.exists()


def forget_waiting_jobs(scenario: Scenario) -> None:
    """For a scenario that is about to go, whose jobs could only fail."""
    scenario.project.jobs.filter(state=Job.State.WAITING, arguments__scenario_id=scenario.pk).delete()


def _check_idle(scenario: Scenario) -> None:
    """A job that is under way would store its result under the old name."""
    _check_no_import(scenario)
    running = scenario.project.jobs.filter(state=Job.State.RUNNING).values_list("arguments", flat=True)
    tracks = set(scenario.tracks.values_list("pk", flat=True))
    if any(job.get("scenario_id") == scenario.pk or job.get("track_id") in tracks for job in running):
        raise RefusedError(f"“{scenario.name}” is being clustered. Try again in a moment.")


def _check_no_import(scenario: Scenario) -> None:
    busy = scenario.project.uploads.filter(state__in=Upload.WRITING).exclude(job__state=Job.State.FAILED)
    if busy.exists():
        raise RefusedError("An import is under way in this project. Try again when it has finished.")
