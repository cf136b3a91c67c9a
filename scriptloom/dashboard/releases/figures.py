"""A release's figures, counted from what its files hold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.dashboard.releases.snapshot import Part, Snapshot
from scriptloom.engine.reliability import krippendorff_alpha
from scriptloom.engine.scripts.answers.agreement import QUORUM, accepted_choice, meaning
from scriptloom.engine.scripts.evaluation.scores import b_cubed
from scriptloom.engine.scripts.values import Answer, Script


@dataclass(frozen=True, slots=True)
class Agreement:
    questions: int
    # Questions with several answers, on which alpha rests.
    compared: int
    alpha: float | None
    # Questions with enough answers for one to be accepted, and those where one was.
    decidable: int
    accepted: int


@dataclass(frozen=True, slots=True)
class Figures:
    """Of one scenario, or of all. `b_cubed` is the mean F of the `scored` ones."""

    scenarios: int
    esds: int
    imported_esds: int
    steps: int
    authors: int
    answers: int
    imported_answers: int
    simulated_answers: int
    answerers: int
    agreement: Agreement
    events: int
    rare_events: int
    edits: int
    verdicts: int
    gold_steps: int
    scored: int
    # Steps that the gold puts outside the script are not scored.
    scored_steps: int
    b_cubed: float | None
    providers: Counter[str]
    checks: int
    right_checks: int


def figures_of(published: Snapshot, parts: Sequence[Part], scripts: Sequence[Script]) -> Figures:
    contents = [part.contents for part in parts]
    origins = [origin for part in parts for origin in part.origins.values()]
    answers = [answer for one in contents for answer in one.answers]
    events = [event for script in scripts for event in script.events if not event.outside]
    fieldwork = published.fieldwork
    simulated = {name for name, one in fieldwork.participants.items() if one.provider == SIMULATED}
    answerers = {answer.worker for answer in answers}
    scores = [
        b_cubed(script, one.gold)
        for one, script in zip(contents, scripts, strict=True)
        if any(step.event for step in one.gold)
    ]
    return Figures(
        scenarios=len(parts),
        esds=len(origins),
        imported_esds=sum(origin.imported for origin in origins),
        steps=sum(len(one.steps) for one in contents),
        authors=len({origin.author for origin in origins if not origin.imported}),
        answers=len(answers),
        imported_answers=sum(len(part.imported_answers) for part in parts),
        simulated_answers=sum(answer.worker in simulated for answer in answers),
        answerers=len(answerers),
        agreement=_agreement(answers),
        events=sum(not event.rare for event in events),
        rare_events=sum(event.rare for event in events),
        edits=sum(len(one.corrections.edits) for one in contents),
        verdicts=sum(len(one.corrections.verdicts) for one in contents),
        gold_steps=sum(len(one.gold) for one in contents),
        scored=len(scores),
        scored_steps=sum(score.count for score in scores),
        b_cubed=fmean(score.f for score in scores) if scores else None,
        providers=Counter(one.provider for one in fieldwork.among({w for p in parts for w in p.workers})),
        checks=sum(one.checks for one in fieldwork.among(answerers)),
        right_checks=sum(one.right_checks for one in fieldwork.among(answerers)),
    )


def _agreement(answers: Iterable[Answer]) -> Agreement:
    votes = defaultdict(list)
    for answer in answers:
        votes[answer.question].append(meaning(answer.choice))
    return Agreement(
        questions=len(votes),
        compared=sum(len(some) > 1 for some in votes.values()),
        alpha=krippendorff_alpha(map(sorted, votes.values())),
        decidable=sum(len(some) >= QUORUM for some in votes.values()),
        accepted=sum(accepted_choice(some) is not None for some in votes.values()),
    )
