"""Importing MTurk's batch results. With its columns mapped, the file goes the way of any other upload."""

from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from scriptloom.annotation.imports.uploads import create_upload, source_files
from scriptloom.annotation.models import Upload
from scriptloom.engine.errors import ScriptloomError
from scriptloom.engine.files.batch_results import BatchResults, read_batch_results
from scriptloom.engine.files.limits import MAX_NAME_LENGTH
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts import formats
from scriptloom.engine.scripts.formats.mturk import (
    ANSWER_ROLES,
    ESD_ROLES,
    column_choices,
    esd_columns,
    likely_column,
    mturk_answers,
)
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role

_LABELS = {
    "scenario": "Scenario",
    "steps": "Steps",
    "source_esd": "Source ESD",
    "source_step": "Number of the source step",
    "target_esd": "Target ESD",
    "answer": "Answer",
}


class MappingForm(forms.Form):
    def __init__(self, data: Any, results: BatchResults, roles: tuple[str, ...]) -> None:
        super().__init__(data)
        series = results.series()
        choices = [
            (name, f"{name} ({len(series[name])} columns)" if name in series else name)
            for name in column_choices(results)
        ]
        for role in roles:
            self.fields[role] = forms.ChoiceField(
                label=_LABELS[role],
                choices=[("", "No column"), *choices],
                required=False,
                initial=likely_column(results, role),
            )
        self.fields["name"] = forms.CharField(
            label="Scenario's name, if no column has it", required=False, max_length=MAX_NAME_LENGTH
        )


@requires(Role.RESEARCHER)
def batch_results(request: MemberRequest, project: Project) -> HttpResponse:
    """Nothing is stored until the columns are mapped: the browser sends the file again each time."""
    holds_answers = request.POST.get("kind") == "answers"
    context: dict[str, object] = {"section": "data", "holds_answers": holds_answers}
    if request.method == "POST":
        try:
            results = read_batch_results(source_files(request.FILES.getlist("file"))[0])
            # Choosing a file, or its kind, only asks for its columns.
            mapped = "name" in request.POST and "HX-Request" not in request.headers
            roles = ANSWER_ROLES if holds_answers else ESD_ROLES
            context["form"] = form = MappingForm(request.POST if mapped else None, results, roles)
            context["results"] = results
            if form.is_valid():
                return redirect(_upload(request, project, results, form.cleaned_data))
        except ScriptloomError as error:
            context["error"] = error
    return render(request, "annotation/batch_results.html", context)


def _upload(
    request: MemberRequest, project: Project, results: BatchResults, mapping: dict[str, str]
) -> Upload:
    if "steps" in mapping:
        columns = esd_columns(results, mapping, mapping["name"])
        return create_upload(project, [results.file], user=request.user, columns=columns, ask=False)
    answers = mturk_answers(results, mapping, mapping["name"])
    file = SourceFile(
        f"{PurePath(results.file.name).stem}.csv", formats.answers_to_csv(answers.value).encode()
    )
    upload = create_upload(project, [file], user=request.user, provider="mturk", background=True)
    for warning in answers.warnings:
        messages.warning(request, warning)
    return upload
