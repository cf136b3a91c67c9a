"""Results as rows, with the columns of the file that holds the same thing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, astuple
from typing import Any

from scriptloom.engine.api import Evaluation
from scriptloom.engine.clauses.values import Clause, Construction, Simplification, Span
from scriptloom.engine.scripts.formats import answers, esds, gold, scripts, tagged_stories
from scriptloom.engine.scripts.stability.values import EventStability, GrowthPoint, OrderStability, Stability
from scriptloom.engine.scripts.stories.values import Match, Tag, TaggedStory
from scriptloom.engine.scripts.values import (
    Answer,
    ChosenQuestion,
    Event,
    GoldStep,
    LabelledPair,
    Scenario,
    Script,
)

Row = dict[str, Any]
Result = (
    Answer
    | ChosenQuestion
    | Evaluation
    | Event
    | EventStability
    | GoldStep
    | GrowthPoint
    | LabelledPair
    | Match
    | OrderStability
    | Scenario
    | Script
    | Simplification
    | Stability
    | Tag
    | TaggedStory
)

SPLIT_COLUMNS = ("kind", "marker", "antecedent", "text", "start", "end", "confidence", "split", "reason")


def to_rows(results: Result | Iterable[Result]) -> list[Row]:
    """A result, or several, as flat dictionaries: `pandas.DataFrame(to_rows(scripts))`.

    A script or a scenario has a row for each step, and `script.events` one for each event. A tagged story has
    one for each tag, an evaluation for each measure, and a simplification for each place to split.
    """
    given = results if isinstance(results, Iterable) else [results]
    return [row for result in given for row in _rows(result)]


def event_row(event: Event) -> Row:
    return {
        "event": event.id,
        "label": event.label,
        "steps": len(event.descriptions),
        "share": event.share,
        "confidence": event.confidence,
        "rare": event.rare,
        "outside": event.outside,
    }


def _rows(result: Result) -> Iterable[Row]:
    match result:
        case Script():
            steps = (
                (result.scenario, event.id, event.label, *astuple(step), event.rare)
                for event in result.events
                for step in event.descriptions
            )
            rows = _named(scripts.COLUMNS, steps)
            if result.stability is None:
                return rows
            figures = {one.event: one.stability for one in result.stability.events}
            return [row | {"stability": figures.get(row["event"])} for row in rows]
        case Event():
            return [event_row(result)]
        case Scenario():
            texts = ((result.name, esd.id, *astuple(step)) for esd in result.esds for step in esd.steps)
            return _named(esds.COLUMNS, texts)
        case ChosenQuestion():
            return [asdict(result.question) | {"reason": result.reason}]
        case Answer():
            return _named(answers.COLUMNS, [(*astuple(result.question), result.worker, result.choice)])
        case LabelledPair():
            pair = result.scenario, *result.first, *result.second, result.relation, result.holds
            return _named(gold.PAIR_COLUMNS, [pair])
        case GoldStep() | Match() | Tag() | EventStability() | OrderStability() | GrowthPoint():
            return [asdict(result)]
        case Stability():
            return to_rows(result.events)
        case Evaluation():
            scores = {"b_cubed": result.b_cubed, "paraphrase": result.paraphrase, "order": result.order}
            return [
                {"scenario": result.scenario, "measure": measure, **asdict(score)}
                for measure, score in scores.items()
                if score
            ]
        case TaggedStory():
            return _named(tagged_stories.COLUMNS, tagged_stories.story_rows(result))
        case Simplification():
            return sorted(_named(SPLIT_COLUMNS, _splits(result)), key=lambda row: row["start"])
    raise TypeError(f"expected a result of Scriptloom or several, not {type(result).__name__}")


def _named(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> list[Row]:
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _splits(result: Simplification) -> Iterator[tuple[object, ...]]:
    places: list[tuple[Clause | Construction, str, Span, Span | None]] = []
    places += ((clause, "relative", clause.pronoun, clause.antecedent) for clause in result.clauses)
    places += ((found, found.kind, found.marker, None) for found in result.constructions)
    for place, kind, marker, antecedent in places:
        words = (span and result.text[slice(*span)] for span in (marker, antecedent, place.span))
        yield kind, *words, *place.span, place.confidence, place.split, place.reason
