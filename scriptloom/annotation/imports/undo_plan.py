"""Working out what undoing an import would do. Nothing is written here.

Each entry of an import's record says what it made of an ESD, an answer or a gold step, and what was there
before. Where a later import has an entry for the same thing, that stays, and inherits the "before". So
imports can be undone in any order.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, QuerySet, Sum

from scriptloom.annotation.imports.esd_changes import Steps
from scriptloom.annotation.imports.records import records_about
from scriptloom.annotation.models import (
    Answer,
    Esd,
    GoldStep,
    ImportRecord,
    Question,
    Scenario,
    Target,
    Track,
)

Entry = dict[str, Any]


@dataclass(slots=True)
class UndoPlan:
    # The scenarios that the records speak of.
    scope: list[int]
    # What `work_on_site` gave before the plan was made.
    basis: list[object]
    later: list[ImportRecord]
    # Those of the later records that inherit entries, not yet saved.
    heirs: set[ImportRecord] = field(default_factory=set)
    # Answers by id, and gold steps by ESD and number: what they go back to, or `None` if they go.
    answers: dict[int, str | None] = field(default_factory=dict)
    gold: dict[tuple[int, int], str | None] = field(default_factory=dict)
    # ESDs that get their earlier wording back.
    reworded: list[tuple[Esd, Steps]] = field(default_factory=list)
    # A replacement, the ESD that it replaced, and whether that was excluded.
    restored: list[tuple[Esd, Esd, bool]] = field(default_factory=list)
    deleted: list[Esd] = field(default_factory=list)
    # ESDs that would go, but that workers were asked about or other imports have answers to.
    withdrawn: list[Esd] = field(default_factory=list)
    # The questions whose answers change, and those that go.
    questions: set[int] = field(default_factory=set)
    deleted_questions: set[int] = field(default_factory=set)
    scenarios: set[int] = field(default_factory=set)
    deleted_scenarios: list[Scenario] = field(default_factory=list)
    # For the page: what stays, and what else goes with the ESDs.
    counts: Counter[str] = field(default_factory=Counter)


def plan_undo(records: QuerySet[ImportRecord]) -> UndoPlan:
    """Of one record or, to say beforehand what will happen, of all that an import has."""
    own = list(records.order_by("pk"))
    record = ImportRecord(
        esds=[entry for part in own for entry in part.esds],
        answers=[entry for part in own for entry in part.answers],
        gold=[entry for part in own for entry in part.gold],
    )
    scope = list(Scenario.objects.filter(import_records__in=own).distinct().values_list("pk", flat=True))
    later = records_about(scope).filter(pk__gt=own[0].pk).exclude(pk__in=[part.pk for part in own])
    plan = UndoPlan(scope, work_on_site(scope), list(later.order_by("pk")))
    esds = Esd.objects.filter(scenario__in=scope).in_bulk()
    held = _plan_answers(plan, record)
    leaving = _plan_esds(plan, record, esds)
    # An ESD that an earlier undo had to keep goes as soon as nothing holds it.
    for esd in esds.values():
        if esd.pk in leaving and esd.pk in held:
            plan.withdrawn.append(esd)
        elif (esd.pk in leaving or esd.withdrawn) and esd.pk not in held:
            plan.deleted.append(esd)
    _plan_gold(plan, record)
    changed = (
        *plan.withdrawn,
        *plan.deleted,
        *(esd for esd, _ in plan.reworded),
        *(esds[pk] for pk, _ in plan.gold),
    )
    plan.scenarios |= {esd.scenario_id for esd in changed}
    _plan_dependents(plan, esds)
    return plan


def work_on_site(scenarios: list[int]) -> list[object]:
    """Changes whenever a round, a study, a collection or a researcher comes to depend on more of the ESDs."""
    sets = (
        Question.objects.filter(scenario__in=scenarios, task__isnull=False),
        Question.objects.filter(scenario__in=scenarios, track__isnull=False),
        Question.objects.filter(scenario__in=scenarios).exclude(verdict=""),
        Esd.objects.filter(scenario__in=scenarios, excluded=False),
        Track.objects.filter(scenario__in=scenarios),
        Target.objects.filter(scenario__in=scenarios),
    )
    return [rows.aggregate(count=Count("pk"), total=Sum("pk")) for rows in sets]


def _unshared(
    plan: UndoPlan, record: ImportRecord, kind: str, key: Callable[[Entry], Hashable]
) -> Iterator[Entry]:
    """The record's entries that no later import has. The others hand their "before" on."""
    successors = {key(e): (other, e) for other in reversed(plan.later) for e in getattr(other, kind)}
    for entry in getattr(record, kind):
        if key(entry) in successors:
            heir, successor = successors[key(entry)]
            successor["before"] = entry["before"]
            plan.heirs.add(heir)
            plan.counts[f"shared_{kind}"] += entry["before"] != entry["value"]
        elif entry["before"] != entry["value"]:
            yield entry


def _plan_answers(plan: UndoPlan, record: ImportRecord) -> set[int]:
    """Gives the ESDs that other answers, or workers' tasks, still need."""
    before = {e["id"]: e["before"] for e in _unshared(plan, record, "answers", lambda entry: entry["id"])}
    staying: Counter[int] = Counter()
    answers = Answer.objects.filter(question__scenario__in=plan.scope)
    for pk, question, lease in answers.values_list("pk", "question", "lease").iterator():
        if pk in before and lease is None:
            plan.answers[pk] = before[pk]
            plan.questions.add(question)
        staying[question] += plan.answers.get(pk, "") is not None
    held = set()
    rows = Question.objects.filter(scenario__in=plan.scope)
    for pk, scenario, source, target, task in rows.values_list(
        "pk", "scenario", "source_esd", "target_esd", "task"
    ).iterator():
        if staying[pk] or task:
            held |= {source, target}
        if pk in plan.questions:
            plan.scenarios.add(scenario)
    unjudged = rows.filter(task=None, track=None, verdict="").values_list("pk", flat=True)
    plan.deleted_questions = {pk for pk in unjudged if pk in plan.questions and not staying[pk]}
    return held


def _plan_esds(plan: UndoPlan, record: ImportRecord, esds: dict[int, Esd]) -> set[int]:
    """Gives the ESDs that no import accounts for any longer."""
    successors = {
        entry["before"]["id"]: (other, entry)
        for other in reversed(plan.later)
        for entry in other.esds
        if entry["before"]
    }
    leaving = set()
    for entry in record.esds:
        esd, before = esds.get(entry["id"]), entry["before"]
        if esd is None:
            continue
        is_new = not before or before["id"] != esd.pk
        if esd.pk in successors:
            heir, successor = successors[esd.pk]
            plan.heirs.add(heir)
            if not is_new:
                successor["before"]["steps"] = before["steps"]
                continue
            successor["before"] = before
            if successor["id"] == esd.pk:
                plan.counts["shared_esds"] += 1
            else:
                leaving.add(esd.pk)
        elif is_new:
            leaving.add(esd.pk)
            if before and before["id"] in esds:
                esds[before["id"]].steps = before["steps"]
                plan.restored.append((esd, esds[before["id"]], before["excluded"]))
        # A step that was corrected on the site since then stays corrected.
        elif esd.steps == entry["steps"] != before["steps"]:
            plan.reworded.append((esd, before["steps"]))
    return leaving


def _plan_gold(plan: UndoPlan, record: ImportRecord) -> None:
    rows = GoldStep.objects.filter(esd__scenario__in=plan.scope)
    stored = {(esd, step): event for esd, step, event in rows.values_list("esd", "step", "event")}
    for entry in _unshared(plan, record, "gold", lambda entry: (entry["esd"], entry["step"])):
        # An event that an expert has changed on the site since then is theirs.
        if stored.get(key := (entry["esd"], entry["step"])) == entry["value"]:
            plan.gold[key] = entry["before"]
    deleted = {esd.pk for esd in plan.deleted}
    plan.counts["other_gold"] = sum(
        key[0] in deleted and plan.gold.get(key, "") is not None for key in stored
    )


def _plan_dependents(plan: UndoPlan, esds: dict[int, Esd]) -> None:
    deleted, withdrawn = {esd.pk for esd in plan.deleted}, {esd.pk for esd in plan.withdrawn}
    questions = Question.objects.filter(scenario__in=plan.scope)
    for pk, source, target, verdict in questions.values_list("pk", "source_esd", "target_esd", "verdict"):
        if source in deleted or target in deleted:
            plan.deleted_questions.add(pk)
            plan.counts["verdicts"] += bool(verdict)
    answers = Answer.objects.filter(question__scenario__in=plan.scope)
    rows = answers.values_list("pk", "question__source_esd", "question__target_esd") if withdrawn else []
    plan.counts["kept_answers"] = sum(
        plan.answers.get(pk, "") is not None and bool({source, target} & withdrawn)
        for pk, source, target in rows
    )
    filled = {esd.scenario_id for esd in esds.values() if esd.pk not in deleted}
    unused = Scenario.objects.filter(pk__in=plan.scenarios, imported=True, tracks=None, targets=None)
    plan.deleted_scenarios = [s for s in unused if s.pk not in filled]
