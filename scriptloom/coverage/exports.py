"""A sample's results as CSV."""

from collections.abc import Callable, Iterator

from scriptloom.coverage.missing_scenarios import missing_scenarios, price_of_a_scenario
from scriptloom.coverage.models import Sample, Story
from scriptloom.coverage.results import outcomes_of
from scriptloom.coverage.verdicts import CENTRAL, MISSING, TOUCHED, in_words
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.review.models import Case, Review

_BETWEEN = "; "


def stories_csv(sample: Sample) -> str:
    header = ["story", "state", "covered", CENTRAL, TOUCHED, MISSING, "suggestions", "text"]
    stories = sample.stories.select_related("case").order_by("number")
    return write_csv(header, (_story_row(story, sample.names) for story in stories))


def marks_csv(sample: Sample) -> str:
    """Stories that still wait are left out, so that the file cannot sway an annotator."""
    header = ["story", "member", "role", "label", "scenario", "suggestion_rank", "seconds"]
    return write_csv(header, _mark_rows(sample))


def missing_csv(sample: Sample) -> str:
    header = ["scenario", "stories", "uncovered", "other_wordings", "cost", "currency", "worker_hours"]
    writing = price_of_a_scenario(sample.project).writing
    money = "" if writing.money is None else round(writing.money / 100, 2)
    cost = [money, sample.project.currency, round(writing.seconds / 3600, 2)]
    rows = (
        [each.name, each.stories, each.uncovered, _BETWEEN.join(each.wordings[1:]), *cost]
        for each in missing_scenarios(sample.project, outcomes_of(sample))
    )
    return write_csv(header, rows)


EXPORTS: dict[str, Callable[[Sample], str]] = {
    "stories": stories_csv,
    "marks": marks_csv,
    "missing": missing_csv,
}


def _story_row(story: Story, names: dict[int, str]) -> list[object]:
    decided: list[object] = ["", "", "", ""]
    if decision := story.case.decision:
        words = in_words(decision, names)
        decided = [int(bool(words[CENTRAL])), *(_BETWEEN.join(each) for each in words.values())]
    suggestions = _BETWEEN.join(names[each] for each in story.suggestions)
    return [story.number, story.case.state, *decided, suggestions, story.text]


def _mark_rows(sample: Sample) -> Iterator[list[object]]:
    reviews = Review.objects.filter(case__panel=sample.panel_id, counts=True)
    rows = (
        reviews.exclude(case__state=Case.State.WAITING)
        .order_by("case__story__number", "pk")
        .values_list(
            "case__story__number",
            "case__story__suggestions",
            "member__username",
            "is_ruling",
            "verdict",
            "seconds",
        )
    )
    for number, suggestions, member, is_ruling, verdict, seconds in rows:
        ranks = {each: rank for rank, each in enumerate(suggestions, 1)}
        marks = [
            [label, sample.names[each], ranks.get(each, "")]
            for label in (CENTRAL, TOUCHED)
            for each in verdict[label]
        ] or [["none", "", ""]]
        for mark in [*marks, *([MISSING, name, ""] for name in verdict[MISSING])]:
            yield [number, member, "adjudicator" if is_ruling else "annotator", *mark, round(seconds, 1)]
