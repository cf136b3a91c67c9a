"""Likely mistakes in a scenario's script, and a researcher's decisions on them."""

from functools import lru_cache
from hashlib import sha256

from django.contrib.auth.models import User

from scriptloom.annotation.models import Scenario
from scriptloom.clustering import corrections
from scriptloom.clustering.current_script import standing_edits
from scriptloom.clustering.models import Correction
from scriptloom.engine.scripts.corrections.corrected_script import scenario_of
from scriptloom.engine.scripts.corrections.history import edits_in_force
from scriptloom.engine.scripts.formats.corrections import edit_from_dict, edit_to_dict
from scriptloom.engine.scripts.suggestions.candidates import Candidate
from scriptloom.engine.scripts.suggestions.ranking import suggest
from scriptloom.engine.scripts.values import Script
from scriptloom.platform.errors import RefusedError

_suggest_cached = lru_cache(maxsize=16)(suggest)


def suggestions_for(scenario: Scenario, shown: Script) -> dict[str, Candidate]:
    """Best first, by a token that changes with the steps, so that nobody accepts what they have not seen."""
    edits = edits_in_force(standing_edits(scenario), scenario_of(shown))
    dismissed = scenario.dismissals.order_by("pk").values_list("edit", flat=True)
    ranked = _suggest_cached(shown, tuple(edits.values()), tuple(map(edit_from_dict, dismissed)))
    return {sha256(ascii(candidate.edit).encode()).hexdigest()[:16]: candidate for candidate in ranked}


def accept_suggestion(scenario: Scenario, author: User, token: str) -> Correction:
    with corrections.editing(scenario, author) as editor:
        candidate = _suggested(editor, token)
        steps = [step.key for step in candidate.steps]
        if candidate.other is None:
            return corrections.split_event(scenario, author, steps)
        other = candidate.other.descriptions[0].key
        if candidate.kind == "merge":
            return corrections.merge_events(scenario, author, candidate.event.descriptions[0].key, other)
        return corrections.move_steps(scenario, author, steps, other)


def dismiss_suggestion(scenario: Scenario, author: User, token: str) -> None:
    with corrections.editing(scenario, author) as editor:
        scenario.dismissals.create(author=author, edit=edit_to_dict(_suggested(editor, token).edit))


def undo_dismissal(scenario: Scenario, dismissal_id: int) -> None:
    deleted, _ = scenario.dismissals.filter(pk=dismissal_id).delete()
    if not deleted:
        raise RefusedError("That dismissal has been undone already.")


def _suggested(editor: corrections.Editor, token: str) -> Candidate:
    candidate = suggestions_for(editor.scenario, editor.script).get(token)
    if candidate is None:
        raise RefusedError("That suggestion has been decided, or the script has changed. Nothing was done.")
    return candidate
