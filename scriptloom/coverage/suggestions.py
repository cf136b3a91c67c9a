"""Finding the scenarios closest to each story of a sample."""

from collections import defaultdict
from collections.abc import Callable

from django.db import transaction

from scriptloom.annotation.models import Esd
from scriptloom.coverage.models import Sample, Story
from scriptloom.engine.scripts import values
from scriptloom.review.models import Panel

SUGGESTIONS = 10
# Rows per transaction. It is kept small because on SQLite a transaction blocks every other writer.
_STEP = 200


def suggest_scenarios(sample: Sample, report: Callable[[float, str], None]) -> None:
    """Then the sample is open to annotators. Safe to run again after a break."""
    # Imported here so that web processes, which import this module too, do not load gensim.
    from scriptloom.engine.scripts.stories.match import match_stories

    report(0.1, "Reading the ESDs")
    scenarios = _scenario_values(sample)
    stories = list(sample.stories.all())
    report(0.4, "Matching the stories")
    matches = match_stories([story.text for story in stories], list(scenarios.values()), top=SUGGESTIONS)
    id_of = {scenario.name: scenario_id for scenario_id, scenario in scenarios.items()}
    for story, closest in zip(stories, matches, strict=True):
        story.suggestions = [id_of[match.scenario] for match in closest]
    report(0.8, "Storing the suggestions")
    for start in range(0, len(stories), _STEP):
        Story.objects.bulk_update(stories[start : start + _STEP], ["suggestions"])
    with transaction.atomic():
        Sample.objects.filter(pk=sample.pk).update(state=Sample.State.READY)
        Panel.objects.filter(pk=sample.panel_id).update(open=True)


def _scenario_values(sample: Sample) -> dict[int, values.Scenario]:
    """Merged scenarios pool their ESDs."""
    esds = defaultdict(list)
    for esd in Esd.objects.filter(scenario__project=sample.project_id, excluded=False).iterator():
        esds[esd.scenario_id].append(esd.as_value())
    return {
        entry["ids"][0]: values.Scenario(
            entry["names"][0], tuple(esd for each in entry["ids"] for esd in esds[each])
        )
        for entry in sample.scenarios
    }
