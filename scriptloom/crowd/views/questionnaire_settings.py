"""The page on which a researcher edits the questionnaire and the debrief, and fetches demographics."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from scriptloom.crowd.demographics import FETCH_JOB, request_demographics
from scriptloom.crowd.questionnaires import (
    MOST_QUESTIONS,
    Questions,
    current_questionnaire,
    debrief_of,
    publish_closing_pages,
    read_questions,
    write_questions,
)
from scriptloom.platform.access import requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role


class ClosingPagesForm(forms.Form):
    questions = forms.CharField(
        label="Questionnaire (optional)",
        required=False,
        max_length=20_000,
        widget=forms.Textarea(
            {"rows": 10, "placeholder": "Is English your first language?\nYes\nNo\n\nYour age"}
        ),
        help_text=f"Up to {MOST_QUESTIONS} questions, with a blank line between them. Put each option "
        "on a line under its question. A question with no options takes a line of text.",
    )
    debrief = forms.CharField(
        label="Debrief (optional)",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 8}),
        help_text="What the research is for, and whom to contact. Workers read it before their code.",
    )

    def clean_questions(self) -> Questions:
        try:
            return read_questions(self.cleaned_data["questions"])
        except RefusedError as error:
            raise forms.ValidationError(str(error)) from None


@requires(Role.RESEARCHER)
def edit(request: HttpRequest, project: Project) -> HttpResponse:
    initial = {"questions": write_questions(current_questionnaire(project)), "debrief": debrief_of(project)}
    form = ClosingPagesForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        publish_closing_pages(project, **form.cleaned_data)
        messages.success(request, "Saved, for visits that end from now on.")
        return redirect(request.path)
    job = project.jobs.filter(name=FETCH_JOB).order_by("pk").last()
    context = {"form": form, "job": job, "section": "settings"}
    return render(request, "crowd/questionnaire_settings.html", context)


@require_POST
@requires(Role.RESEARCHER)
def fetch(request: HttpRequest, project: Project) -> HttpResponse:
    request_demographics(project)
    return redirect("crowd:questionnaire_settings", project.pk)
