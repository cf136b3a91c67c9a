"""The forms that set up a study and change it."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef

from scriptloom.annotation.alignment.tracks import FEWEST_ESDS
from scriptloom.annotation.collection.targets import collecting_scenarios
from scriptloom.annotation.figures.targets import esd_counts
from scriptloom.annotation.models import Scenario, Study, Track
from scriptloom.annotation.models.studies import LITTLE_GAIN, LITTLE_GAIN_OF_SINGLE_ANSWERS
from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.settings import MAX_SEED, Settings
from scriptloom.platform.models import Project

MOST_QUESTIONS = 100_000
MINUTES_IN_A_WEEK = 7 * 24 * 60


class PercentField(forms.IntegerField):
    """Typed as a whole percentage, and cleaned to a share."""

    def clean(self, value: Any) -> float | None:
        percent = super().clean(value)
        return None if percent is None else percent / 100


class BudgetForm(forms.Form):
    questions = forms.IntegerField(min_value=1, max_value=MOST_QUESTIONS)


class ScenariosForm(forms.Form):
    scenarios = forms.TypedMultipleChoiceField(
        coerce=int,
        error_messages={
            "required": "Choose at least one scenario.",
            "invalid_choice": "One of these scenarios cannot be chosen any more.",
        },
    )
    budget = forms.IntegerField(
        label="Questions for each scenario",
        initial=160,
        min_value=1,
        max_value=MOST_QUESTIONS,
        help_text="With single answers, each question is one paid answer. You can add more later.",
    )
    wait = forms.BooleanField(
        label="Wait for ESDs that are still being collected",
        required=False,
        initial=True,
        help_text="Such a scenario starts by itself when its target is met.",
    )

    def __init__(self, data: Mapping[str, Any] | None, *, project: Project, chosen: list[str]) -> None:
        running = Track.objects.filter(scenario=OuterRef("pk")).exclude(state=Track.State.FINISHED)
        scenarios = project.scenarios.annotate(in_study=Exists(running)).order_by("name")
        esds = esd_counts(project)
        self.collecting = collecting_scenarios(project)
        # Each scenario, its number of ESDs, and why it cannot be chosen.
        self.rows: list[tuple[Scenario, int, str]] = []
        for scenario in scenarios:
            count = esds.get(scenario.pk, 0)
            too_few = (
                f"Needs {FEWEST_ESDS} ESDs"
                if count < FEWEST_ESDS and scenario.pk not in self.collecting
                else ""
            )
            self.rows.append((scenario, count, "In another study" if scenario.in_study else too_few))
        self.rows.sort(key=lambda row: (bool(row[2]), project.rehearsal and not row[0].gold_origin))
        self.available = {scenario.pk: scenario for scenario, _, obstacle in self.rows if not obstacle}
        only = [str(key) for key in self.available] if len(self.available) == 1 else []
        super().__init__(data, initial={"scenarios": chosen or only})
        self.fields["scenarios"].choices = [(key, key) for key in self.available]  # type: ignore[attr-defined]

    @property
    def ticked(self) -> set[int]:
        values = set(self["scenarios"].value())
        return {key for key in self.available if str(key) in values}

    def budgets(self) -> dict[Scenario, int]:
        return {self.available[key]: self.cleaned_data["budget"] for key in self.cleaned_data["scenarios"]}


class MethodForm(forms.Form):
    method = forms.ChoiceField(
        choices=[
            ("adaptive", "Adaptive: the best script for each paid answer"),
            ("paper", "Paper: the published method of Wanzare and others (2017), for comparison"),
        ],
        initial="adaptive",
        widget=forms.RadioSelect,
    )
    votes = forms.ChoiceField(
        label="Answers to buy",
        initial="agreed",
        choices=[
            ("agreed", "Three of four: three or four answers to each question, used where three agree"),
            ("all", "Three of four, and unsettled votes are used too"),
            ("single", "Single answers: one to each question, and a second opinion where that is worth more"),
        ],
        widget=forms.RadioSelect,
    )
    clustering = forms.ChoiceField(
        initial="affinity",
        choices=[("affinity", "Affinity propagation"), ("spectral", "Spectral (paper method only)")],
    )
    outlier_share = PercentField(
        label="Questions about outliers (%)",
        required=False,
        min_value=0,
        max_value=100,
        help_text="Outliers are the steps that clustering cannot place. Empty for the method’s own share.",
    )
    seed = forms.IntegerField(
        initial=0,
        min_value=0,
        max_value=MAX_SEED,
        help_text="The same answers and seed give the same script.",
    )

    def clean(self) -> None:
        if not self.errors:
            try:
                Settings(**self.cleaned_data)
            except InputError as error:
                raise forms.ValidationError(f"{str(error).capitalize()}.") from None

    def options(self) -> dict[str, Any]:
        return {
            name: value for name, value in self.cleaned_data.items() if value != getattr(Settings(), name)
        }


class RulesForm(forms.Form):
    """What can still be changed while a study runs. It starts from a study that need not be saved."""

    title = forms.CharField(max_length=200, help_text="Workers see it too.")
    round_size = forms.IntegerField(
        min_value=1,
        max_value=1_000,
        help_text="After each round the script is made again, and the next questions are chosen from it.",
    )
    stop_when_still = forms.BooleanField(
        label="Stop early when the script no longer moves",
        required=False,
        help_text="Once two rounds in a row have hardly changed a scenario, the rest of its budget is saved.",
    )
    least_gain = forms.FloatField(
        label="Stop when 100 more answers would add less B-Cubed than",
        required=False,
        min_value=0,
        max_value=1,
        help_text=f"Estimated before each round, by the adaptive method only. Try {LITTLE_GAIN}, or "
        f"{LITTLE_GAIN_OF_SINGLE_ANSWERS} with single answers. Leave it empty to spend the whole budget.",
    )
    idle_minutes = forms.IntegerField(
        label="Close an idle round after (minutes)",
        min_value=1,
        max_value=MINUTES_IN_A_WEEK,
        help_text="Counted from its last answer. A round that nobody has come to stays open.",
    )
    straggler_minutes = forms.IntegerField(
        label="Wait for a round’s last few questions (minutes)", min_value=0, max_value=MINUTES_IN_A_WEEK
    )
    check_share = PercentField(
        label="Check questions in a visit (%)",
        min_value=0,
        max_value=50,
        help_text="Their answer is known, so they grade the worker. 0 turns them off.",
    )
    accuracy_bar = PercentField(
        label="Stop a worker whose accuracy is below (%)",
        min_value=0,
        max_value=100,
        help_text="Their answers are set aside, and they still get their completion code.",
    )
    enough_checks = forms.IntegerField(
        label="Checks before a worker can be stopped", min_value=1, max_value=100
    )

    def __init__(self, data: Mapping[str, Any] | None, *, study: Study, title: str) -> None:
        initial = {
            "title": title,
            "round_size": study.round_size,
            "stop_when_still": study.stop_when_still,
            "least_gain": study.least_gain,
            "idle_minutes": max(study.idle_seconds // 60, 1),
            "straggler_minutes": study.straggler_seconds // 60,
            "check_share": round(study.check_share * 100),
            "accuracy_bar": round(study.accuracy_bar * 100),
            "enough_checks": study.enough_checks,
        }
        super().__init__(data, initial=initial)
        self.fields["round_size"].label = f"{study.unit.capitalize()}s in a round"

    def rules(self) -> dict[str, Any]:
        """The study's own fields; the title is its pool's."""
        rules = {name: value for name, value in self.cleaned_data.items() if name != "title"}
        rules["idle_seconds"] = rules.pop("idle_minutes") * 60
        rules["straggler_seconds"] = rules.pop("straggler_minutes") * 60
        return rules
