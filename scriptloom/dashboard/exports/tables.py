"""Stored rows of some scenarios as the engine's values, each kind in one query."""

from collections import defaultdict

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from scriptloom.annotation.models import Answer, Esd, GoldStep, Scenario
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR, WITHDRAWN_ANSWERS
from scriptloom.clustering.current_script import corrected_script
from scriptloom.clustering.models import Correction, Run
from scriptloom.clustering.withdrawal import script_without, withdrawn_esds
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.formats.answers import QUESTION_COLUMNS

Scenarios = QuerySet[Scenario]

_ANSWER_FIELDS = (
    "question__scenario__name",
    "question__source_esd__name",
    "question__source_step",
    "question__target_esd__name",
    "worker__pseudonym",
    "choice",
)
# The column is `choice`, not `answer`, so that the log cannot be imported by mistake. That would turn its
# late answers and checks into votes.
_LOG_COLUMNS: dict[str, str | Coalesce] = {
    "state": "state",
    "correct": "correct",
    "seconds": "seconds",
    "stored_at": "created_at",
    "provider": "worker__provider",
    "study": Coalesce("lease__assignment__pool__title", "question__track__study__pool__title"),
    "round": "question__round",
    "accepted": "question__accepted",
    "verdict": "question__verdict",
}


def esds_of(scenarios: Scenarios, *, excluded: bool = False) -> list[values.Scenario]:
    rows = Esd.objects.filter(~BY_WITHDRAWN_AUTHOR, scenario__in=scenarios, excluded=excluded).select_related(
        "scenario"
    )
    esds = defaultdict(list)
    for esd in rows.order_by("scenario__name", "pk"):
        esds[esd.scenario.name].append(esd.as_value())
    return [values.Scenario(name, tuple(theirs)) for name, theirs in esds.items()]


def votes_of(scenarios: Scenarios) -> QuerySet[Answer]:
    """The answers that a run would use: counted, and about ESDs that are not excluded."""
    return Answer.objects.filter(
        ~WITHDRAWN_ANSWERS,
        question__scenario__in=scenarios,
        state=Answer.State.COUNTED,
        question__source_esd__excluded=False,
        question__target_esd__excluded=False,
    )


def answers_of(scenarios: Scenarios) -> list[values.Answer]:
    return [
        values.Answer(values.Question(*row[:4]), *row[4:])
        for row in votes_of(scenarios).order_by("pk").values_list(*_ANSWER_FIELDS)
    ]


def answer_log(scenarios: Scenarios) -> str:
    """Every answer, whatever its state, short of a withdrawal."""
    rows = Answer.objects.filter(~WITHDRAWN_ANSWERS, question__scenario__in=scenarios).order_by("pk")
    header = (*QUESTION_COLUMNS, "worker", "choice", *_LOG_COLUMNS)
    return write_csv(header, rows.values_list(*_ANSWER_FIELDS, *_LOG_COLUMNS.values()))


def gold_of(scenarios: Scenarios) -> list[values.GoldStep]:
    rows = GoldStep.objects.filter(esd__scenario__in=scenarios, esd__author__withdrawn_at=None).order_by(
        "esd__scenario__name", "esd", "step"
    )
    return [
        values.GoldStep(scenario, esd, step, event or None)
        for scenario, esd, step, event in rows.values_list(
            "esd__scenario__name", "esd__name", "step", "event"
        )
    ]


def scripts_of(scenarios: Scenarios) -> list[values.Script]:
    """Each scenario's current script, with its corrections."""
    runs = Run.objects.filter(scenario__in=scenarios, is_current=True).defer("inputs")
    corrected = set(Correction.objects.filter(scenario__in=scenarios).values_list("scenario", flat=True))
    withdrawn = withdrawn_esds(scenarios)
    return [
        script_without(
            corrected_script(run.scenario, run) if run.scenario_id in corrected else run.script,
            withdrawn[run.scenario_id],
        )
        for run in runs.order_by("scenario__name")
    ]
