"""Suggested corrections: their evidence, and accepting or dismissing them."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.suggestions import accept_suggestion, dismiss_suggestion, undo_dismissal
from scriptloom.clustering.views.scenario_page import StepRefs, number_in, scenario_view
from scriptloom.engine.scripts.suggestions.candidates import Candidate
from scriptloom.engine.scripts.values import Description
from scriptloom.platform.access import MemberRequest
from scriptloom.platform.errors import RefusedError

WORDINGS_SHOWN = 4


@scenario_view
@require_POST
def decide(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    data = request.POST
    try:
        if "accept" in data:
            done = str(accept_suggestion(scenario, request.user, data["accept"]))
        elif "dismiss" in data:
            dismiss_suggestion(scenario, request.user, data["dismiss"])
            done = "Dismissed the suggestion"
        elif dismissal_id := number_in(data.get("undo")):
            undo_dismissal(scenario, dismissal_id)
            done = "Undid the dismissal"
        else:
            raise RefusedError("Choose a suggestion to accept or dismiss.")
    except RefusedError as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"{done}.")
    return redirect(scenario)


def evidence(candidate: Candidate, refs: StepRefs) -> dict[str, Any]:
    """The steps on each side, and how many ESDs have both: people seldom list one event twice."""
    rest = [step for step in candidate.event.descriptions if step not in candidate.steps]
    sides = [_side(candidate.event.label, rest, refs)]
    if candidate.other is None:
        others = candidate.steps
        # All of them, since these are what would move.
        sides.insert(0, _side("To split off", others, refs, most=len(others)))
    else:
        others = candidate.other.descriptions
        sides.append(_side(candidate.other.label, others, refs))
    esds, other_esds = ({step.esd for step in steps} for steps in (rest, others))
    found = {"sides": sides, "both": len(esds & other_esds), "either": len(esds | other_esds)}
    if candidate.kind == "move":
        step = candidate.steps[0]
        found |= {"step": step, "step_ref": refs.of_step(step.key), "repeats": step.esd in esds}
        found["missing_there"] = step.esd not in other_esds
    return found


def _side(
    title: str, steps: Sequence[Description], refs: StepRefs, most: int = WORDINGS_SHOWN
) -> dict[str, Any]:
    wordings: dict[str, str] = {}
    for step in steps:
        wordings.setdefault(step.text.casefold().strip(" ."), step.text)
    return {
        "title": title,
        "ref": refs.of_step(steps[0].key),
        "count": len(steps),
        "wordings": list(wordings.values())[:most],
        "more": len(wordings) > most,
    }
