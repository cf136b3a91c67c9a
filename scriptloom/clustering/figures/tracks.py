"""How far each scenario of a study is."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Count, F, Sum

from scriptloom.annotation.alignment.kind import answers_for_a_unit
from scriptloom.annotation.alignment.questions import SPENDING_STATES
from scriptloom.annotation.alignment.studies import ALIGNMENT
from scriptloom.annotation.figures.costs import Share, replies_by_people
from scriptloom.annotation.figures.stage import Stage
from scriptloom.annotation.models import Question, Track
from scriptloom.clustering.models import Run
from scriptloom.crowd.models import Pool
from scriptloom.platform.models import Project

TREND_WIDTH, TREND_HEIGHT = 96, 24
# The trend's height stands for at least this much B-Cubed, so that noise does not look like a leap.
_SMALLEST_SPAN = 0.1


@dataclass(slots=True)
class TrackProgress:
    track: Track
    # Questions: closed after answers, on offer, and closed in the latest round.
    closed: int = 0
    open: int = 0
    closed_in_round: int = 0
    # Answers that the open questions have, and those that they still need.
    given: int = 0
    wanted: int = 0
    # Of the budget, in the study's unit: what has been answered, and what is on offer.
    used: int = 0
    on_offer: int = 0
    # B-Cubed of each run, oldest first.
    scores: list[float] = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return self.track.state == Track.State.FINISHED

    @property
    def round_size(self) -> int:
        return self.closed_in_round + self.open

    @property
    def unopened(self) -> int:
        """What later rounds may still spend."""
        if self.finished or self.track.study.pool.state == Pool.State.CLOSED:
            return 0
        return max(self.track.budget - self.used - self.on_offer, 0)

    @property
    def stage(self) -> Stage:
        track = self.track
        if self.finished:
            return Stage("Stopped") if track.ending == Track.Ending.STOPPED else Stage("Finished", "good")
        if track.state == Track.State.WAITING:
            return Stage("Waiting for ESDs")
        if track.state == Track.State.CLUSTERING:
            return Stage("Clustering", "active")
        if track.study.pool.state == Pool.State.PAUSED:
            return Stage(f"Paused in round {track.round}", "warn")
        return Stage(f"Round {track.round}", "active")

    @property
    def trend(self) -> str:
        """The scores as the points of an SVG polyline."""
        if len(self.scores) < 2:
            return ""
        lowest = min(self.scores)
        span = max(max(self.scores) - lowest, _SMALLEST_SPAN)
        step = TREND_WIDTH / (len(self.scores) - 1)
        heights = (TREND_HEIGHT * (1 - (score - lowest) / span) for score in self.scores)
        return " ".join(f"{at * step:.1f},{height:.1f}" for at, height in enumerate(heights))


def track_progress(tracks: Iterable[Track]) -> list[TrackProgress]:
    """Load the tracks with `study__pool`, or each costs further queries."""
    found: dict[int | None, TrackProgress] = {track.pk: TrackProgress(track) for track in tracks}
    questions = Question.objects.filter(track__in=found, state__in=SPENDING_STATES)
    groups = questions.values_list("track", "state", "round").annotate(
        count=Count("pk"), given=Sum("task__filled"), wanted=Sum(F("task__slots") - F("task__filled"))
    )
    for track_id, state, number, count, given, wanted in groups:
        progress = found[track_id]
        single = progress.track.study.single_answers
        progress.used += (given or 0) if single else count * (state != Question.State.OPEN)
        if state == Question.State.OPEN:
            progress.on_offer += (wanted or 0) if single else count
            progress.open += count
            progress.given += given or 0
            progress.wanted += wanted or 0
        else:
            progress.closed += count
            progress.closed_in_round += count if number == progress.track.round else 0
    runs = Run.objects.filter(track__in=found).order_by("number")
    for track_id, score in runs.values_list("track", "b_cubed"):
        if score is not None:
            found[track_id].scores.append(score)
    return list(found.values())


def alignment_shares(project: Project, tracks: Iterable[TrackProgress]) -> list[Share]:
    given = replies_by_people(project, ALIGNMENT, "task__question__scenario")
    shares = []
    for progress in tracks:
        study, scenario_id = progress.track.study, progress.track.scenario_id
        votes = progress.wanted + progress.unopened * answers_for_a_unit(study)
        to_come = votes / (1 - min(study.check_share, 0.5))
        shares.append(Share(study.pool, scenario_id, given[study.pool_id, scenario_id], to_come))
    return shares
