"""What must hold in the database after a crowd has been at work. Import this after Django has started."""

from collections import Counter, defaultdict

from bots import Record
from django.db.models import Count, F, Q

from scriptloom.annotation.alignment.questions import budget_spent
from scriptloom.annotation.models import Answer, Study
from scriptloom.crowd.models import Lease
from scriptloom.engine.scripts.answers.agreement import answers_needed


def audit_answers(study: Study, record: Record) -> dict[str, int]:
    """The number of breaches of each rule."""
    answers = Answer.objects.filter(question__track__study=study).order_by("pk")
    rows = list(answers.values_list("lease_id", "choice", "question_id", "worker_id", "state"))
    stored = Counter((lease, choice) for lease, choice, *_ in rows)
    pairs = Counter((question, worker) for _, _, question, worker, _ in rows)
    votes = defaultdict(list)
    for _, choice, question, _, state in rows:
        if state == Answer.State.COUNTED:
            votes[question].append(choice)
    slotted = Q(leases__is_check=False)
    counted = study.pool.tasks.annotate(
        holders=Count("leases", filter=slotted & Q(leases__state__in=["held", "filled"])),
        replies=Count("leases", filter=slotted & Q(leases__answer__state=Answer.State.COUNTED)),
    )
    acknowledged = Counter(lease for lease, _ in record.acknowledged)
    return {
        "acknowledged answers not stored exactly once": sum(stored[key] != 1 for key in record.acknowledged),
        "questions that a worker had twice": sum(n > 1 for n in [*pairs.values(), *acknowledged.values()]),
        "questions with more votes than needed": sum(len(v) > answers_needed(v) for v in votes.values()),
        "tasks whose slots disagree with their leases": counted.exclude(
            taken=F("holders"), filled=F("replies")
        ).count(),
    }


def audit_rounds(study) -> dict[str, int]:
    """Of a study that has finished."""
    tracks = list(study.tracks.all())
    rounds = [Counter(track.rounds.values_list("number", flat=True)) for track in tracks]
    runs = [Counter(track.runs.values_list("after_round", flat=True)) for track in tracks]
    return {
        "leases still held": Lease.objects.filter(task__pool=study.pool, state="held").count(),
        "scenarios whose rounds are not each there once": sum(
            found != Counter(range(1, track.round + 1)) for track, found in zip(tracks, rounds, strict=True)
        ),
        "scenarios without exactly one run after each round": sum(
            found != Counter(range(track.round + 1)) for track, found in zip(tracks, runs, strict=True)
        ),
        "scenarios that did not spend their budget": sum(budget_spent(t) != t.budget for t in tracks),
    }


def report(breaches: dict[str, int]) -> bool:
    for rule, count in breaches.items():
        print(f"  {rule}: {count}")
    return not any(breaches.values())
