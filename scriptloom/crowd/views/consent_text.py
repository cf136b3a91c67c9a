"""The page on which a researcher edits the project's consent text."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scriptloom.crowd.consent import current_text, publish_text
from scriptloom.crowd.questionnaires import without_bullet
from scriptloom.platform.access import requires
from scriptloom.platform.models import Project, Role

MOST_STATEMENTS = 12


class ConsentForm(forms.Form):
    text = forms.CharField(
        label="What workers agree to",
        max_length=20_000,
        widget=forms.Textarea({"rows": 16}),
        help_text="Plain text, with a blank line between paragraphs. "
        "Name your institution and a way to reach you, and add what your ethics board asks for.",
    )
    statements = forms.CharField(
        label="Statements to tick (optional)",
        required=False,
        max_length=5_000,
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line, such as “I am at least 18 years old.” A worker must tick them all.",
    )

    def clean_statements(self) -> list[str]:
        lines = map(without_bullet, self.cleaned_data["statements"].splitlines())
        statements = list(dict.fromkeys(filter(None, lines)))
        if len(statements) > MOST_STATEMENTS:
            raise forms.ValidationError(f"Give at most {MOST_STATEMENTS}. These are {len(statements)}.")
        return statements


@requires(Role.RESEARCHER)
def edit(request: HttpRequest, project: Project) -> HttpResponse:
    current = current_text(project)
    initial = {"text": current.text, "statements": "\n".join(current.statements)}
    form = ConsentForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        published = publish_text(project, form.cleaned_data["text"], form.cleaned_data["statements"])
        if published == current:
            messages.info(request, "The text is unchanged.")
        else:
            messages.success(request, f"Version {published.version} is now in use.")
        return redirect("crowd:consent_text", project.pk)
    versions = project.consent_texts.annotate(agreed=Count("consents")).order_by("-version")
    context = {"form": form, "versions": versions, "section": "settings"}
    return render(request, "crowd/consent_text.html", context)
