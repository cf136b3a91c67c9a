"""What only the researcher can say about a release, and the form that asks for it."""

from dataclasses import dataclass
from typing import Any

from django import forms

from scriptloom.annotation.models import Answer, Esd
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR
from scriptloom.crowd.models import Consent, QuestionnaireReply
from scriptloom.engine.files.records import without_controls
from scriptloom.platform.models import Project

OTHER = "other"
_COMMONS = "https://creativecommons.org"
# By SPDX identifier: the name, and where its text is.
LICENCES = {
    "CC-BY-4.0": ("Creative Commons Attribution 4.0", f"{_COMMONS}/licenses/by/4.0/"),
    "CC-BY-SA-4.0": ("Creative Commons Attribution-ShareAlike 4.0", f"{_COMMONS}/licenses/by-sa/4.0/"),
    "CC-BY-NC-4.0": ("Creative Commons Attribution-NonCommercial 4.0", f"{_COMMONS}/licenses/by-nc/4.0/"),
    "CC-BY-NC-SA-4.0": (
        "Creative Commons Attribution-NonCommercial-ShareAlike 4.0",
        f"{_COMMONS}/licenses/by-nc-sa/4.0/",
    ),
    "CC0-1.0": ("Creative Commons Zero 1.0 (public domain)", f"{_COMMONS}/publicdomain/zero/1.0/"),
}
DEMO_SOURCES = (
    "The ESDs are model-written and the gold events model-labelled. Both come with Scriptloom’s demo."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Details:
    """`creators`, `limits` and `sought` have an entry on each line."""

    title: str
    creators: str
    version: str
    licence: str
    other_licence: str = ""
    description: str = ""
    contact: str = ""
    sources: str = ""
    pay: str = ""
    limits: str = ""
    sought: str = ""
    # The versions of the consent text that allow a summary of the questionnaire to be published.
    questionnaire_consents: tuple[int, ...] = ()


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def has_imports(project: Project) -> bool:
    esds = Esd.objects.filter(~BY_WITHDRAWN_AUTHOR, scenario__project=project, excluded=False, writing=None)
    answers = Answer.objects.filter(worker__project=project, state=Answer.State.COUNTED, lease=None)
    uploaded_gold = project.scenarios.filter(gold_origin__icontains="uploaded")
    return esds.exists() or answers.exists() or uploaded_gold.exists()


def _lines(rows: int, help_text: str, *, label: str | None = None, required: bool = False) -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(
        max_length=5000, widget=widget, label=label, help_text=help_text, required=required
    )


class DetailsForm(forms.Form):
    title = forms.CharField(max_length=200)
    creators = _lines(2, "The people or organisations to cite, one on each line.", required=True)
    contact = forms.CharField(max_length=200, required=False, help_text="Optional. Whom readers can ask.")
    version = forms.CharField(max_length=30, initial="1.0")
    description = _lines(3, "Optional. What the data were collected for, and any ethics approval.")
    licence = forms.ChoiceField(
        choices=[
            ("", "Choose a licence"),
            *((key, name) for key, (name, _) in LICENCES.items()),
            (OTHER, "Other terms"),
        ],
        help_text="Check that your consent text allows it.",
    )
    other_licence = forms.CharField(
        max_length=5000,
        required=False,
        label="Other terms",
        widget=forms.Textarea({"rows": 3, "placeholder": "Who may use the data, and for what"}),
    )
    sources = _lines(
        3,
        "This project has imported data. Say who made them, what to cite, and under which terms you pass "
        "them on. Your licence does not replace those terms.",
        label="Credit for imported data",
        required=True,
    )
    pay = _lines(2, "Optional. The card has the ledger’s figures. Add any other pay.", label="Other pay")
    limits = _lines(
        2, "Optional, one on each line. The card adds those that it can see.", label="Known limits"
    )
    questionnaire_consents = forms.TypedMultipleChoiceField(
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label="Summarise the questionnaire of those who agreed to",
        help_text=(
            "Tick only versions whose text allows it. The card then has counts, and nobody’s own answers."
        ),
    )
    sought = _lines(
        2,
        "Optional, and not published: names or places to search for, one on each line.",
        label="Also look for",
    )

    def __init__(self, project: Project, data: Any = None, *, stored: dict[str, Any] | None) -> None:
        first = {"title": project.name, "sources": DEMO_SOURCES if project.demo else ""}
        super().__init__(data, initial=stored or first)
        if not has_imports(project):
            del self.fields["sources"]
        if QuestionnaireReply.objects.filter(worker__project=project).exists():
            agreed = Consent.objects.filter(text__project=project).values_list("text__version", flat=True)
            self.fields["questionnaire_consents"].choices = [  # type: ignore[attr-defined]
                (version, f"Version {version} of the consent text") for version in sorted(set(agreed))
            ]
        else:
            del self.fields["questionnaire_consents"]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        for name, value in given.items():
            if isinstance(value, str):
                given[name] = "\n".join(map(without_controls, value.splitlines())).strip()
        if given.get("licence") == OTHER and not given.get("other_licence"):
            self.add_error("other_licence", "State the terms, or choose one of the licences.")
        elif given.get("licence") in LICENCES and given.get("other_licence"):
            self.add_error("other_licence", "Choose “Other terms” as the licence, or leave this empty.")
        return given
