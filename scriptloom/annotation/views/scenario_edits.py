"""The pages that rename, join or delete a scenario, and that correct an ESD's steps."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from scriptloom.annotation import scenario_edits
from scriptloom.annotation.models import Answer, Esd, GoldStep, Scenario
from scriptloom.engine.errors import ScriptloomError
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role


@requires(Role.RESEARCHER)
def edit_scenario(request: MemberRequest, project: Project, scenario_id: int) -> HttpResponse:
    scenario = get_object_or_404(project.scenarios, pk=scenario_id)
    error = ""
    if request.method == "POST":
        try:
            return _edit(request, project, scenario)
        except ScriptloomError as refusal:
            error = str(refusal)
    context = {
        "section": "overview",
        "scenario": scenario,
        "error": error,
        "name": request.POST.get("name", scenario.name),
        "others": project.scenarios.exclude(pk=scenario.pk).order_by("name"),
        "has_had_workers": scenario_edits.has_had_workers(scenario),
        "esds": scenario.esds.count(),
        "answers": Answer.objects.filter(question__scenario=scenario).count(),
        "gold": GoldStep.objects.filter(esd__scenario=scenario).count(),
    }
    return render(request, "annotation/edit_scenario.html", context, status=400 if error else 200)


def _edit(request: MemberRequest, project: Project, scenario: Scenario) -> HttpResponse:
    name = scenario.name
    if "delete" in request.POST:
        if request.POST.get("typed_name", "").split() != name.split():
            raise RefusedError("Nothing was deleted: the name that you typed is not the scenario's.")
        scenario_edits.delete_scenario(scenario)
        messages.success(request, f"“{name}” is deleted.")
        return redirect(project)
    if "join" in request.POST:
        try:
            target = forms.ModelChoiceField(project.scenarios.all()).clean(request.POST.get("target"))
        except forms.ValidationError:
            raise RefusedError("Choose the scenario to join it to.") from None
        scenario_edits.join_scenarios(scenario, target)
        messages.success(request, f"“{name}” is now part of “{target.name}”.")
        return redirect(target)
    scenario_edits.rename_scenario(scenario, request.POST.get("name", ""))
    if scenario.name != name:
        messages.success(request, f"“{name}” is now called “{scenario.name}”.")
    return redirect(scenario)


@requires(Role.RESEARCHER)
def edit_esd(request: MemberRequest, project: Project, esd_id: int) -> HttpResponse:
    esd = get_object_or_404(Esd.objects.select_related("scenario"), pk=esd_id, scenario__project=project)
    # A text field drops line breaks, which must not count as a correction.
    shown = {number: " ".join(text.split()) for number, text in esd.steps}
    typed = {number: request.POST.get(f"step-{number}", text) for number, text in shown.items()}
    error = ""
    if request.method == "POST":
        try:
            with transaction.atomic():
                changed = [n for n, text in typed.items() if text != shown[n]]
                count = sum(scenario_edits.correct_step(esd, number, typed[number]) for number in changed)
            messages.success(
                request, f"Corrected {counted(count, 'step')}." if count else "Nothing was changed."
            )
            return redirect(request.path)
        except ScriptloomError as refusal:
            error = str(refusal)
    originals = dict(esd.uncorrected or ())
    steps = [
        (n, text, originals.get(n) if originals.get(n) != esd.text_of(n) else "") for n, text in typed.items()
    ]
    context = {"section": "overview", "esd": esd, "steps": steps, "error": error}
    return render(request, "annotation/edit_esd.html", context, status=400 if error else 200)
