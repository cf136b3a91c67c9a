from typing import Any

from django import forms
from django.db.models import QuerySet

from scriptloom.annotation.models import Scenario
from scriptloom.engine.files.limits import MAX_NAME_LENGTH
from scriptloom.engine.files.records import clean_name
from scriptloom.platform.forms import RowsField

MOST_ESDS = 1_000
MOST_STEPS = 50
MOST_NEW_SCENARIOS = 200


class CollectionForm(forms.Form):
    title = forms.CharField(
        max_length=200, initial="Describe everyday activities", help_text="Workers see it."
    )
    names = forms.CharField(
        label="New scenarios",
        required=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "washing a car\npacking a suitcase"}),
        help_text="One on each line, worded as workers should read it.",
    )
    scenarios = RowsField(
        Scenario.objects.none(),
        label="Scenarios that the project has",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "long-list"}),
    )
    wanted = forms.IntegerField(
        label="ESDs for each scenario",
        initial=25,
        min_value=2,
        max_value=MOST_ESDS,
        help_text="Any that a scenario already has count towards this.",
    )
    fewest_steps = forms.IntegerField(label="Fewest steps", initial=5, min_value=2, max_value=MOST_STEPS)
    most_steps = forms.IntegerField(label="Most steps", initial=16, min_value=2, max_value=MOST_STEPS)
    questions = forms.IntegerField(
        label="Then align each scenario with this many questions",
        required=False,
        min_value=1,
        max_value=100_000,
        help_text="A study starts by itself when the scenario meets its target. Empty for no study.",
    )
    single_answers = forms.BooleanField(
        label="Buy single answers in that study",
        required=False,
        help_text="Each question is then one paid answer, and not three or four. That gives a better script "
        "for the money, but leans on the check questions. It cannot be changed later.",
    )

    def __init__(self, data: Any, *, scenarios: QuerySet[Scenario], chosen: list[str]) -> None:
        super().__init__(data, initial={"scenarios": chosen})
        self.fields["scenarios"].queryset = scenarios  # type: ignore[attr-defined]
        if not scenarios.exists():
            del self.fields["scenarios"]

    def clean_names(self) -> list[str]:
        names = [name for line in self.cleaned_data["names"].splitlines() if (name := clean_name(line))]
        if len(names) > MOST_NEW_SCENARIOS:
            raise forms.ValidationError(f"Name at most {MOST_NEW_SCENARIOS} scenarios at a time.")
        if any(len(name) > MAX_NAME_LENGTH for name in names):
            raise forms.ValidationError(
                f"A name has at most {MAX_NAME_LENGTH} characters. Put one on each line."
            )
        return names

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("fewest_steps", 0) > given.get("most_steps", MOST_STEPS):
            self.add_error("most_steps", "This must not be below the fewest steps.")
        if given.get("single_answers") and not given.get("questions") and "questions" not in self.errors:
            self.add_error("questions", "Say how many single answers to buy, or untick them below.")


class TargetForm(forms.Form):
    wanted = forms.IntegerField(min_value=0, max_value=MOST_ESDS)
