"""Checking and storing what a member says of a story."""

from django.contrib.auth.models import User

from scriptloom.coverage.models import Sample, Story
from scriptloom.coverage.verdicts import CENTRAL, MISSING, TOUCHED
from scriptloom.engine.files.limits import MAX_NAME_LENGTH
from scriptloom.platform.errors import RefusedError
from scriptloom.review.kinds import Verdict
from scriptloom.review.models import Review
from scriptloom.review.verdicts import next_case, record_review

MOST_MISSING = 5


def next_story(sample: Sample, member: User, *, ruling: bool = False) -> Story | None:
    case = next_case(sample.panel, member, ruling=ruling)
    return sample.stories.get(case=case) if case else None


def annotate(story: Story, member: User, verdict: Verdict, *, ruling: bool = False) -> Review:
    marked = verdict[CENTRAL] + verdict[TOUCHED]
    if not story.sample.names.keys() >= set(marked):
        raise RefusedError("One of those scenarios is not on this sample's list.")
    if len(set(marked)) < len(marked):
        raise RefusedError("A scenario is either central or touched, not both.")
    if len(verdict[MISSING]) > MOST_MISSING or any(len(name) > MAX_NAME_LENGTH for name in verdict[MISSING]):
        raise RefusedError(
            f"Name at most {MOST_MISSING} missing scenarios, of at most {MAX_NAME_LENGTH} characters each."
        )
    listed = {name.casefold() for entry in story.sample.scenarios for name in entry["names"]}
    for name in verdict[MISSING]:
        if name.casefold() in listed:
            raise RefusedError(f"“{name}” is not missing. Search the list for it, and mark it.")
    return record_review(story.case, member, verdict, ruling=ruling)
