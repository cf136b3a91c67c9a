"""What all of a scenario's pages have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from scriptloom.annotation.models import Scenario
from scriptloom.engine.scripts.values import Event, StepKey
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role

View = Callable[..., HttpResponseBase]

PAGE_SIZE = 25


def scenario_view(view: View) -> View:
    """For researchers. Turns the URL's ids into the view's `scenario`."""

    @requires(Role.RESEARCHER)
    @wraps(view)
    def found(
        request: MemberRequest, project: Project, scenario_id: int, **arguments: Any
    ) -> HttpResponseBase:
        return view(request, get_object_or_404(project.scenarios, pk=scenario_id), **arguments)

    return found


def show(
    request: MemberRequest, scenario: Scenario, template: str, part: str, **context: Any
) -> HttpResponse:
    """`part` is the scenario's tab."""
    frame = {"scenario": scenario, "section": "overview", "part": part}
    return render(request, f"clustering/{template}.html", frame | context)


def url_of(name: str, scenario: Scenario, *arguments: int, **query: str | int) -> str:
    return reverse(f"clustering:{name}", args=[scenario.project_id, scenario.pk, *arguments], query=query)


def number_in(text: str | None) -> int | None:
    """A count or an id from a query string; `None` for anything else."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else None


class StepRefs:
    """How links and forms name a step: `<ESD's id>.<number>`. An event goes by its surest step."""

    def __init__(self, scenario: Scenario) -> None:
        self.esd_ids = dict(scenario.esds.values_list("name", "pk"))
        self._names = {str(pk): name for name, pk in self.esd_ids.items()}

    def of_step(self, key: StepKey) -> str:
        return f"{self.esd_ids.get(key.esd)}.{key.step}"

    def of_event(self, event: Event) -> str:
        return self.of_step(event.descriptions[0].key)

    def key(self, ref: str) -> StepKey | None:
        esd, _, step = ref.partition(".")
        number = number_in(step)
        return StepKey(self._names[esd], number) if esd in self._names and number is not None else None
