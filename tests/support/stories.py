"""Samples of stories, made through the product's services. The examples are model-written."""

from scriptloom.coverage.annotations import annotate, next_story
from scriptloom.coverage.samples import create_sample, samples_of, start_sample
from scriptloom.coverage.verdicts import make_verdict
from tests.support.collecting import CAR
from tests.support.factories import make_scenario
from tests.support.jobs import run_jobs

TEA_STORY = "I filled the kettle, waited for it to boil and made a mug of tea."
CAR_STORY = "We took a bucket and a sponge outside and gave the car a wash."


def make_scenarios(project):
    """Tea and car."""
    return make_scenario(project), make_scenario(project, "washing a car", {"a": CAR})


def started(sample):
    start_sample(sample)
    run_jobs()
    return samples_of(sample.project).get(pk=sample.pk)


def make_sample(project, stories=(TEA_STORY,), **options):
    return started(create_sample(project, "Diaries", stories, **options))


def say(sample, member, central=(), touched=(), missing=(), *, ruling=False):
    """Give a verdict on the member's next story, and return that story."""
    story = next_story(sample, member, ruling=ruling)
    verdict = make_verdict([each.pk for each in central], [each.pk for each in touched], missing)
    annotate(story, member, verdict, ruling=ruling)
    return story
