"""Between two rounds: recluster, then open the next round or finish."""

from collections.abc import Callable, Sequence

from django.db import transaction

from scriptloom.annotation.alignment.checks import (
    Case,
    checks_to_propose,
    choose_cases,
    discard_proposals,
    promote_unanimous_links,
    propose_checks,
)
from scriptloom.annotation.alignment.kind import answers_for_a_unit
from scriptloom.annotation.alignment.questions import (
    asked_questions,
    budget_spent,
    claim_rows,
)
from scriptloom.annotation.alignment.tracks import close_round, lock_for_next_round, open_round
from scriptloom.annotation.models import Answer, Question, Track
from scriptloom.annotation.scenarios import esds_in_use
from scriptloom.clustering.inputs import Inputs, freeze_inputs
from scriptloom.clustering.job_requests import request_advance, request_run
from scriptloom.clustering.models import Round, Run
from scriptloom.clustering.rehearsal import continue_rehearsal
from scriptloom.clustering.runs import compute_run, store_run
from scriptloom.crowd.models import Pool
from scriptloom.engine.scripts import values

# A script is still once this many rounds in a row have each moved less than this share of its steps.
STILL_ROUNDS = 2
STILL_SHARE = 0.02
# Far more than are needed: some cases have been asked already, and gold events rule out others.
CASES_TO_CONSIDER = 1000


def advance(track_id: int, report: Callable[[float, str], None]) -> None:
    """Safe to run twice: of two calls for one round, only one stores anything."""
    track = Track.objects.select_related("study__pool", "scenario__project").get(pk=track_id)
    if track.state != Track.State.CLUSTERING:
        return
    report(0.1, "Clustering the steps")
    inputs = freeze_inputs(track.scenario, track.study.settings)
    run = compute_run(track.scenario, inputs, track)
    report(0.5, "Choosing questions")
    spent = budget_spent(track)
    ending = _ending(track, run)
    cases = [] if ending else _new_checks(track, inputs)
    # A track whose budget is spent chooses too, so that the researcher sees what more money would buy.
    estimates = ending in (Track.Ending.SPENT, Track.Ending.STILL) and inputs.settings.method == "adaptive"
    chosen = _choose(track, inputs, [question for question, _ in cases]) if estimates or not ending else []
    _expect(track, chosen)
    if not ending and _may_stop_early(track) and track.study.stops_below_a_gain and track.buys_little:
        ending = Track.Ending.LITTLE_GAIN
    if ending:
        cases, chosen = [], []

    with transaction.atomic():
        latest = lock_for_next_round(track)
        if latest is None:
            return
        if latest.budget != track.budget or budget_spent(track) != spent or _all_taken(track, chosen):
            # The budget or its use changed, or the questions were taken, meanwhile. Another job chooses.
            request_advance(track)
            return
        store_run(run)
        track.save(update_fields=["expected_gain", "expected_answers"])
        track.rounds.filter(number=track.round, closed_at=None).update(
            closed_at=inputs.frozen_at, closing=track.closing
        )
        if Pool.objects.filter(pk=track.study.pool_id, state=Pool.State.CLOSED).exists():
            ending, chosen = Track.Ending.STOPPED, []
        propose_checks(track, cases)
        promote_unanimous_links(track, run.script)
        if size := open_round(track, chosen, ending or Track.Ending.EXHAUSTED):
            Round.objects.create(track=track, number=track.round, size=size)
        if track.state == Track.State.FINISHED and _is_outdated(track, inputs):
            request_run(track.scenario)
        continue_rehearsal(track.study)


def replace_outdated_rounds(study_id: int, report: Callable[[float, str], None]) -> None:
    """Choose again where a rehearsal's round asks about ESDs that have no gold events, or no longer have.

    Simulated workers cannot answer such questions. Those that nobody has answered spend no budget.
    """
    asking = Track.objects.filter(study=study_id, state=Track.State.ASKING)
    for track in asking.select_related("scenario__project"):
        in_use = esds_in_use(track.scenario)
        on_offer = track.questions.filter(state=Question.State.OPEN)
        if on_offer.exclude(source_esd__in=in_use, target_esd__in=in_use).exists():
            discard_proposals(track.scenario)
            close_round(track, Track.Closing.GOLD)
            advance(track.pk, report)


def _all_taken(track: Track, chosen: Sequence[values.ChosenQuestion]) -> bool:
    """Whether imports or exclusions left none of them to ask. That must not end the track."""
    return bool(chosen) and not any(claim_rows(track, [choice.question for choice in chosen]))


def _is_outdated(track: Track, inputs: Inputs) -> bool:
    """Whether answers or ESDs came while this job ran. After the last round, no other would take them in."""
    unread = Answer.objects.filter(question__scenario=track.scenario, state=Answer.State.COUNTED, read=False)
    return unread.exists() or esds_in_use(track.scenario).count() != len(inputs.scenario.esds)


def _ending(track: Track, run: Run) -> Track.Ending | None:
    if track.study.pool.state == Pool.State.CLOSED:
        return Track.Ending.STOPPED
    if budget_spent(track) >= track.budget:
        return Track.Ending.SPENT
    earlier = track.runs.filter(after_round__gt=0, after_round__lt=track.round).order_by("-number")
    # A round's first run counts. Another, made when the track goes on after an ending, has nothing to move.
    by_round = dict(earlier.values_list("after_round", "moved_share"))
    moves = [run.moved_share, *list(by_round.values())[: STILL_ROUNDS - 1]]
    still = len(moves) == STILL_ROUNDS and all(share is not None and share < STILL_SHARE for share in moves)
    return Track.Ending.STILL if still and track.study.stop_when_still and _may_stop_early(track) else None


def _may_stop_early(track: Track) -> bool:
    """Only after a closed round, so the first is asked, and so is one that added budget buys."""
    return bool(track.closing)


def _expect(track: Track, chosen: Sequence[values.ChosenQuestion]) -> None:
    gains = [choice.gain for choice in chosen if choice.gain is not None]
    track.expected_gain = sum(gains) if gains else None
    track.expected_answers = round(len(chosen) * answers_for_a_unit(track.study)) if gains else None


def _new_checks(track: Track, inputs: Inputs) -> list[Case]:
    from scriptloom.engine.scripts.induction import stable_cases

    if not (count := checks_to_propose(track)):
        return []
    cases = stable_cases(inputs.scenario, count=CASES_TO_CONSIDER, settings=inputs.settings, fill=True)
    return choose_cases(track, cases, count)[: _spare_questions(track, inputs)]


def _spare_questions(track: Track, inputs: Inputs) -> int:
    """A check's answers make no link, so checks take at most half of a tiny scenario's questions."""
    esds = inputs.scenario.esds
    possible = sum(len(esd.steps) for esd in esds) * (len(esds) - 1)
    return max(possible // 2 - track.scenario.questions.filter(state=Question.State.CHECK).count(), 0)


def _choose(track: Track, inputs: Inputs, reserved: Sequence[values.Question]) -> list[values.ChosenQuestion]:
    from scriptloom.engine.scripts.induction import choose_questions

    left = track.budget - budget_spent(track)
    return choose_questions(
        inputs.scenario,
        inputs.answers,
        count=min(track.study.round_size, left) if left > 0 else track.study.round_size,
        settings=inputs.settings,
        corrections=inputs.corrections,
        asked=[*asked_questions(track), *reserved],
    )
