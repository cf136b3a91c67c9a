"""A study's figures, summed over its scenarios."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mean

from scriptloom.annotation.figures.stage import Stage
from scriptloom.annotation.models import Study, Track
from scriptloom.clustering.figures.tracks import TrackProgress, track_progress
from scriptloom.crowd.models import Pool


@dataclass(frozen=True, slots=True)
class StudyProgress:
    study: Study
    tracks: list[TrackProgress]

    @property
    def budget(self) -> int:
        return sum(progress.track.budget for progress in self.tracks)

    @property
    def closed(self) -> int:
        return sum(progress.closed for progress in self.tracks)

    @property
    def used(self) -> int:
        return sum(progress.used for progress in self.tracks)

    @property
    def finished(self) -> bool:
        return all(progress.finished for progress in self.tracks)

    @property
    def stage(self) -> Stage:
        if self.study.pool.state == Pool.State.CLOSED:
            return Stage("Stopped")
        if self.finished:
            return Stage("Finished", "good")
        if self.study.pool.state == Pool.State.PAUSED:
            return Stage("Paused", "warn")
        if all(each.finished or each.track.state == Track.State.WAITING for each in self.tracks):
            return Stage("Waiting for ESDs")
        return Stage("Running", "active")

    @property
    def scores(self) -> tuple[float, float] | None:
        """Mean B-Cubed of the first runs and of the latest, over the scenarios with gold events."""
        scored = [progress.scores for progress in self.tracks if progress.scores]
        return (mean(each[0] for each in scored), mean(each[-1] for each in scored)) if scored else None


def study_progress(studies: Iterable[Study]) -> list[StudyProgress]:
    found = {study.pk: StudyProgress(study, []) for study in studies}
    tracks = list(Track.objects.filter(study__in=found).select_related("scenario").order_by("scenario__name"))
    for track in tracks:
        track.study = found[track.study_id].study
    for progress in track_progress(tracks):
        found[progress.track.study_id].tracks.append(progress)
    return list(found.values())
