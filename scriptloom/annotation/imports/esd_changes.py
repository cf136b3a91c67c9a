"""What replacing, undoing and correcting do to stored ESDs. Call these within a transaction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import Q

from scriptloom.annotation.collection.exclusions import stop_asking_about
from scriptloom.annotation.imports.bulk_rows import update_rows
from scriptloom.annotation.models import Esd, Question, Scenario
from scriptloom.annotation.signals import esds_reworded
from scriptloom.engine.files.limits import MAX_NAME_LENGTH
from scriptloom.engine.scripts import values

# As an `Esd` stores them.
Steps = list[list[int | str]]


def retire(esds: Iterable[Esd]) -> None:
    """Exclude them. Unlike a researcher's exclusion, this leaves a collection's target as it is."""
    leaving = {esd.pk: esd for esd in esds if not esd.excluded}
    update_rows(Esd, leaving, excluded=True)
    for esd in leaving.values():
        esd.excluded = True
    questions = Question.objects.filter(scenario__in={esd.scenario_id for esd in leaving.values()})
    # Most imported questions were never on offer, and asking about each ESD in turn would take long.
    on_offer = questions.filter(Q(state=Question.State.OPEN) | Q(task__grades=True) | ~Q(check_origin=""))
    asked_about = {pk for pair in on_offer.values_list("source_esd", "target_esd") for pk in pair}
    for pk in sorted(asked_about & leaving.keys()):
        stop_asking_about(leaving[pk])


def free_ids(esds: Sequence[Esd], reason: str) -> None:
    """Give each an id such as `ann (replaced)`, so that another ESD can have `ann`."""
    scenarios = {esd.scenario_id for esd in esds}
    taken = set(Esd.with_staged.filter(scenario__in=scenarios).values_list("scenario", "name"))
    renamings = []
    for esd in esds:
        stem, count = esd.name[: MAX_NAME_LENGTH - 20].strip(), 1
        name = f"{stem} ({reason})"
        while (esd.scenario_id, name) in taken:
            count += 1
            name = f"{stem} ({reason} {count})"
        taken.add((esd.scenario_id, name))
        renamings.append((esd, name))
    rename(renamings)


def rename(renamings: Sequence[tuple[Esd, str]]) -> None:
    for esd, name in renamings:
        esd.name = name
        update_rows(Esd, [esd.pk], name=name)


def reword(rewordings: Iterable[tuple[Esd, Steps]]) -> None:
    """Give each ESD these texts for the same steps. Corrections go on holding for them."""
    by_scenario: dict[int, list[tuple[values.Esd, values.Esd]]] = defaultdict(list)
    for esd, steps in rewordings:
        before, esd.steps = esd.as_value(), steps
        esd.save(update_fields=["steps", "uncorrected"])
        by_scenario[esd.scenario_id].append((before, esd.as_value()))
    for scenario in Scenario.objects.filter(pk__in=by_scenario):
        old, new = zip(*by_scenario[scenario.pk], strict=True)
        esds_reworded.send(Scenario, scenario=scenario, before=old, after=new)
