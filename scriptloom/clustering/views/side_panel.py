"""What stands beside the graph: an event, a step, what a search found, or where to begin."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.http import QueryDict

from scriptloom.annotation.models import Answer, Esd, Question, Scenario
from scriptloom.clustering.suggestions import suggestions_for
from scriptloom.clustering.views.scenario_page import StepRefs
from scriptloom.clustering.views.suggestions import evidence
from scriptloom.clustering.views.votes import tally, with_answers
from scriptloom.engine.scripts.values import Description, Event, Script, StepKey

MOST_FOUND_EVENTS = 30
MOST_FOUND_STEPS = 5
MOST_QUESTIONS = 30
DOUBTFUL_EVENTS = 4

Panel = dict[str, Any]


@dataclass(frozen=True)
class LinkedScript:
    """A script with the references that its links need."""

    script: Script
    refs: StepRefs

    @cached_property
    def places(self) -> dict[StepKey, tuple[Event, Description]]:
        return {step.key: (event, step) for event in self.script.events for step in event.descriptions}

    def events(self, *, rare: bool) -> list[tuple[str, Event]]:
        chosen = [event for event in self.script.events if event.rare == rare]
        if rare:
            chosen.sort(key=lambda event: (event.outside, -len(event.descriptions)))
        return [(self.refs.of_event(event), event) for event in chosen]

    def find(self, ref: str) -> tuple[Event, Description] | None:
        key = self.refs.key(ref)
        return self.places.get(key) if key else None

    def rows(self, esd: Esd) -> list[dict[str, Any]]:
        """The ESD's steps, each with its event and confidence if the script has it."""
        rows = []
        for number, text in esd.steps:
            key = StepKey(esd.name, number)
            event, step = self.places.get(key, (None, None))
            rows.append(
                {"number": number, "text": text, "ref": self.refs.of_step(key), "event": event, "step": step}
            )
        return rows


def panel_for(query: QueryDict, scenario: Scenario, linked: LinkedScript) -> Panel:
    if place := linked.find(query.get("step", "")):
        return _step_panel(scenario, linked, *place)
    if place := linked.find(query.get("event", "")):
        return _event_panel(linked, place[0])
    if words := query.get("q", "").casefold().split():
        return _search_panel(linked, words)
    return _start_panel(scenario, linked, query.get("suggestion", ""))


def _start_panel(scenario: Scenario, linked: LinkedScript, token: str) -> Panel:
    dismissed = {"last_dismissal": scenario.dismissals.order_by("pk").values_list("pk", flat=True).last()}
    suggestions = suggestions_for(scenario, linked.script)
    if not suggestions:
        doubtful = sorted(linked.events(rare=False), key=lambda entry: entry[1].confidence)
        return {"kind": "start", "doubtful": doubtful[:DOUBTFUL_EVENTS], **dismissed}
    token = token if token in suggestions else next(iter(suggestions))
    suggestion = suggestions.pop(token)
    return {
        "kind": "suggestions",
        "token": token,
        "suggestion": suggestion,
        "evidence": evidence(suggestion, linked.refs),
        "others": list(suggestions.items()),
        "marked": [event.id for event in (suggestion.event, suggestion.other) if event],
        **dismissed,
    }


def _event_panel(linked: LinkedScript, event: Event) -> Panel:
    groups = [group for group in (*linked.script.any_order, *linked.script.flexible) if event.id in group]
    free = {other for group in groups for other in group} - {event.id}
    return {
        **_about(linked, event),
        "kind": "event",
        "steps": [(linked.refs.of_step(step.key), step) for step in event.descriptions],
        "any_order": [(ref, other) for ref, other in linked.events(rare=False) if other.id in free],
    }


def _step_panel(scenario: Scenario, linked: LinkedScript, event: Event, step: Description) -> Panel:
    esd = scenario.esds.get(name=step.esd)
    choice = str(step.step)
    votes = Answer.objects.filter(question=OuterRef("pk"), state=Answer.State.COUNTED, choice=choice)
    about = Q(source_esd=esd, source_step=step.step) | Q(Exists(votes) | Q(verdict=choice), target_esd=esd)
    questions = scenario.questions.filter(about).exclude(state=Question.State.CHECK).order_by("pk")
    return {
        **_about(linked, event),
        "kind": "step",
        "step": step,
        "step_ref": linked.refs.of_step(step.key),
        "esd": esd,
        "rows": linked.rows(esd),
        "question_count": questions.count(),
        "tallies": list(map(tally, with_answers(questions)[:MOST_QUESTIONS])),
    }


def _about(linked: LinkedScript, event: Event) -> Panel:
    def others(*, rare: bool) -> list[tuple[str, Event]]:
        return [
            (ref, other) for ref, other in linked.events(rare=rare) if other != event and not other.outside
        ]

    return {
        "event": event,
        "ref": linked.refs.of_event(event),
        "marked": [event.id],
        "main_others": others(rare=False),
        "rare_others": others(rare=True),
    }


def _search_panel(linked: LinkedScript, words: list[str]) -> Panel:
    def matches(text: str) -> bool:
        return all(word in text.casefold() for word in words)

    found = []
    for event in linked.script.events:
        steps = [step for step in event.descriptions if matches(step.text)]
        if steps or matches(event.label):
            found.append((event, steps))
    found.sort(key=lambda hit: (hit[0].rare, -len(hit[1])))
    hits = [
        {
            "event": event,
            "ref": linked.refs.of_event(event),
            "steps": [(linked.refs.of_step(step.key), step) for step in steps[:MOST_FOUND_STEPS]],
            "more": max(0, len(steps) - MOST_FOUND_STEPS),
        }
        for event, steps in found[:MOST_FOUND_EVENTS]
    ]
    return {
        "kind": "search",
        "hits": hits,
        "event_count": len(found),
        "step_count": sum(len(steps) for _, steps in found),
        "marked": [event.id for event, _ in found],
    }
