"""Drawing a sample of stories, and starting its annotation."""

import heapq
import random
from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from scriptloom.coverage.models import Sample, Story
from scriptloom.coverage.scenario_choices import entries_of, locked_draft
from scriptloom.coverage.verdicts import STORIES
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project
from scriptloom.review.panels import add_cases, create_panel

MATCH = JobName("coverage.match")
USUAL_SIZE = 500
MOST_STORIES = 5_000


def samples_of(project: Project) -> QuerySet[Sample]:
    """Newest first."""
    return project.samples.select_related("panel", "job").order_by("-pk")


def draw(count: int, size: int, seed: int) -> list[int]:
    """Places from 0, in the order drawn. A larger size with the same seed draws these first."""
    # Of the generator's methods, only random() is promised to repeat in every version of Python.
    generator = random.Random(seed)
    return heapq.nsmallest(size, range(count), key=[generator.random() for _ in range(count)].__getitem__)


@transaction.atomic
def create_sample(
    project: Project,
    title: str,
    stories: Sequence[str],
    *,
    size: int = USUAL_SIZE,
    seed: int = 0,
    annotators: int = 3,
) -> Sample:
    """A draft, which leaves out and merges what the project's last sample did."""
    if not stories:
        raise RefusedError("There are no stories to draw from.")
    if not 1 <= size <= MOST_STORIES:
        raise RefusedError(f"A sample has 1 to {MOST_STORIES:,} stories, not {size:,}.")
    last = samples_of(project).first()
    sample = Sample.objects.create(
        project=project,
        panel=create_panel(project, STORIES, title, reviews_wanted=annotators, open=False),
        seed=seed,
        drawn_from=len(stories),
        left_out=last.left_out if last else [],
        merged=last.merged if last else [],
    )
    places = draw(len(stories), size, seed)
    # Handed out in the order drawn, so that those done so far are a random sample too.
    cases = add_cases(sample.panel, range(len(places)))
    Story.objects.bulk_create(
        Story(sample=sample, case=case, number=place + 1, text=stories[place])
        for place, case in zip(places, cases, strict=True)
    )
    return sample


@transaction.atomic
def start_sample(sample: Sample) -> None:
    """Fix the list of scenarios. Annotators get the stories once a job has found their suggestions."""
    sample = locked_draft(sample)
    sample.scenarios = [
        {"ids": entry.ids, "names": entry.names} for entry in entries_of(sample) if not entry.left_out
    ]
    if not sample.scenarios:
        raise RefusedError("Annotators need at least one scenario to choose from.")
    sample.state = Sample.State.MATCHING
    sample.job = enqueue(MATCH, sample.project_id, f"Suggest scenarios for “{sample}”", sample_id=sample.pk)
    sample.save(update_fields=["scenarios", "state", "job"])
