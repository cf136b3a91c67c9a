"""The figures of a study that a paper needs. Its page and its JSON show the same dictionary."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict
from statistics import median
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from scriptloom.annotation.alignment.questions import SPENDING_STATES, answers_in
from scriptloom.annotation.alignment.statistics import CrowdFigures, crowd_figures
from scriptloom.annotation.models import Answer, Esd, Question, Study, Track
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR
from scriptloom.clustering.models import Run
from scriptloom.crowd.models import LedgerEntry, Worker
from scriptloom.crowd.participants import questionnaire_summary
from scriptloom.crowd.payments.ledger import totals
from scriptloom.engine.scripts.answers.choices import NONE
from scriptloom.platform.downloads import Download, download

Figures = dict[str, Any]

_STUDY_SETTINGS = (
    "round_size",
    "idle_seconds",
    "straggler_seconds",
    "stop_when_still",
    "least_gain",
    "check_share",
    "accuracy_bar",
    "enough_checks",
)
_RUN_FIELDS = ("number", "esd_count", "answer_count", "event_count", "b_cubed")


def study_report(study: Study) -> Figures:
    """Only the study's own questions and answers count. Its runs also use any that came before."""
    pool = study.pool
    answers = answers_in(study).filter(worker__withdrawn_at=None)
    questions = Question.objects.filter(track__study=study, state__in=SPENDING_STATES)
    crowd = crowd_figures(answers)
    workers = list(pool.project.workers.filter(pk__in=answers.values("worker")).order_by("pseudonym"))
    runs = list(
        Run.objects.filter(track__study=study)
        .order_by("number")
        .values("pk", "track", "versions", *_RUN_FIELDS)
    )
    counts = _counts(study, questions, answers, workers)
    return {
        "study": pool.title,
        "project": pool.project.name,
        "rehearsal": pool.project.rehearsal,
        "finished": not study.tracks.exclude(state=Track.State.FINISHED).exists(),
        "started_on": timezone.localdate(pool.created_at).isoformat(),
        "reported_on": timezone.localdate().isoformat(),
        "counts": counts,
        "budget_unit": f"{study.unit}s",
        "agreement": _agreement(study, crowd, counts["questions"]),
        "exclusions": _exclusions(study, crowd, workers),
        "withdrawals": pool.assignments.exclude(worker__withdrawn_at=None)
        .values("worker")
        .distinct()
        .count(),
        "questionnaire": questionnaire_summary(
            pool.project, Worker.objects.filter(pk__in=answers.values("worker"))
        ),
        "cost": _cost(study, crowd, workers),
        "scenarios": _scenarios(study, questions, runs),
        "settings": _settings(study),
        "versions": _versions(runs),
    }


def export_report(study: Study) -> Download:
    return download(
        study.pool.title, "report.json", json.dumps(study_report(study), ensure_ascii=False, indent=1)
    )


def _counts(
    study: Study, questions: QuerySet[Question], answers: QuerySet[Answer], workers: list[Worker]
) -> Figures:
    accepted = Q(state=Question.State.ACCEPTED)
    states = dict(answers.values_list("state").annotate(Count("pk")))
    return {
        "questions": questions.aggregate(
            asked=Count("pk"),
            links=Count("pk", filter=accepted & ~Q(accepted=NONE)),
            no_match=Count("pk", filter=accepted & Q(accepted=NONE)),
            unsettled=Count("pk", filter=Q(state=Question.State.UNSETTLED)),
            single=Count("pk", filter=Q(state=Question.State.ANSWERED)),
            open=Count("pk", filter=Q(state=Question.State.OPEN)),
            adjudicated=Count("pk", filter=~Q(verdict="")),
        ),
        "answers": {"all": sum(states.values())}
        | {state.replace(" ", "_"): states.get(state, 0) for state in Answer.State.values},
        "workers": len(workers),
        "simulated_workers": sum(worker.simulated for worker in workers),
        "workers_by_provider": dict(Counter(worker.provider for worker in workers)),
        "assignments": study.pool.assignments.filter(done__gt=0).count(),
    }


def _agreement(study: Study, crowd: CrowdFigures, questions: Figures) -> Figures:
    accepted = questions["links"] + questions["no_match"]
    workers = crowd.workers.values()
    return {
        "krippendorff_alpha": crowd.alpha,
        "questions_answered": crowd.answered,
        "questions_compared": crowd.compared,
        # Single answers do not wait for three workers, so few questions could be accepted.
        "accepted_share": None
        if study.single_answers
        else _ratio(accepted, accepted + questions["unsettled"]),
        "check_accuracy": _ratio(sum(w.right_checks for w in workers), sum(w.checks for w in workers)),
    }


def _exclusions(study: Study, crowd: CrowdFigures, workers: list[Worker]) -> Figures:
    esds = Esd.objects.filter(~BY_WITHDRAWN_AUTHOR, scenario__tracks__study=study, excluded=True).order_by(
        "scenario__name", "pk"
    )
    return {
        "workers": [
            {
                "worker": worker.pseudonym,
                "reason": worker.get_exclusion_display(),
                "answers": crowd.workers[worker.pk].answers,
                "check_accuracy": crowd.workers[worker.pk].accuracy,
            }
            for worker in workers
            if worker.excluded and worker.pk in crowd.workers
        ],
        "esds": [{"scenario": row[0], "esd": row[1]} for row in esds.values_list("scenario__name", "name")],
    }


def _cost(study: Study, crowd: CrowdFigures, workers: list[Worker]) -> Figures:
    """Money is in cents or pence, with fees. Simulated workers take no time worth reporting."""
    people = {worker.pk for worker in workers if not worker.simulated}
    seconds = [one for pk, figures in crowd.workers.items() if pk in people for one in figures.seconds]
    money = totals(LedgerEntry.objects.filter(batch__pool=study.pool))
    return {
        "currency": study.pool.project.currency,
        "paid": money.paid,
        "committed": money.committed,
        "worker_seconds": round(sum(seconds)),
        "median_seconds": median(seconds) if seconds else None,
    }


def _scenarios(study: Study, questions: QuerySet[Question], runs: list[Any]) -> list[Figures]:
    asked = dict(questions.values_list("track").annotate(Count("pk")))
    given = dict(questions.values_list("track").annotate(given=Sum("task__filled", default=0)))
    by_track = defaultdict(list)
    for run in runs:
        by_track[run["track"]].append({"id": run["pk"]} | {name: run[name] for name in _RUN_FIELDS})
    return [
        {
            "scenario": track.scenario.name,
            "budget": track.budget,
            "questions": asked.get(track.pk, 0),
            "answers": given.get(track.pk, 0),
            "gain_for_100_answers": track.gain_for_100_answers,
            "rounds": track.round,
            "ending": track.get_ending_display(),
            "gold_origin": track.scenario.gold_origin,
            "first_run": next(iter(by_track[track.pk]), None),
            "last_run": next(reversed(by_track[track.pk]), None),
        }
        for track in study.tracks.select_related("scenario").order_by("scenario__name")
    ]


def _settings(study: Study) -> Figures:
    engine = {name: value for name, value in asdict(study.settings).items() if value is not None}
    own = {name: value for name in _STUDY_SETTINGS if (value := getattr(study, name)) is not None}
    return (
        engine
        | own
        | {"assignment_size": study.pool.assignment_size, "lease_seconds": study.pool.lease_seconds}
    )


def _versions(runs: list[Any]) -> dict[str, list[str]]:
    """A package has several where the site was upgraded during the study."""
    versions: dict[str, list[str]] = {}
    for run in runs:
        for package, version in sorted(run["versions"].items()):
            if version not in versions.setdefault(package, []):
                versions[package].append(version)
    return versions


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
