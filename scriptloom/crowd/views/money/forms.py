import re
import secrets
from decimal import Decimal
from typing import Any, cast

from django import forms
from django.http import QueryDict

from scriptloom.crowd.payments.batches import MOST_PLACES
from scriptloom.crowd.payments.decisions import LONGEST_REASON
from scriptloom.crowd.payments.quotes import Terms
from scriptloom.crowd.providers.amounts import to_cents
from scriptloom.crowd.providers.base import Profile
from scriptloom.crowd.providers.values import Requirements
from scriptloom.platform.models import Project

LARGEST_PAYMENT = 1000
MOST_COUNTRIES = 30
MOST_VISITS_EACH = 1000


class MoneyField(forms.DecimalField):
    """Typed in dollars or pounds, and cleaned to cents or pence."""

    def __init__(self, *, least: str = "0.01", most: int = LARGEST_PAYMENT, **options: Any) -> None:
        super().__init__(min_value=Decimal(least), max_value=most, decimal_places=2, **options)

    def clean(self, value: Any) -> int:
        return to_cents(super().clean(value))


class OrderForm(forms.Form):
    def renew(self, **hidden: object) -> None:
        """Make this a new order, which comes on top of the one that its hidden fields stood for."""
        data = cast(QueryDict, self.data).copy()
        for name, value in hidden.items():
            data[name] = str(value)
        data.pop("confirmed", None)
        self.data = data
        self.cleaned_data |= hidden


def new_form_token() -> str:
    return secrets.token_hex(16)


class SpendingForm(OrderForm):
    """Its token is made when it is first shown, so that sending it twice spends once."""

    token = forms.RegexField(r"^[0-9a-f]{32}\Z", widget=forms.HiddenInput, initial=new_form_token)

    def __init__(self, data: Any, currency: str, **options: Any) -> None:
        super().__init__(data, **options)
        for field in self.fields.values():
            if isinstance(field, MoneyField):
                field.label = f"{field.label}, in {currency}"


class LimitForm(forms.Form):
    limit = MoneyField(
        least="0", most=1_000_000, label="Money limit", help_text="For rewards, bonuses and fees."
    )
    currency = forms.ChoiceField(
        choices=Project.Currency.choices, help_text="That of your provider's account."
    )
    reason = forms.CharField(
        max_length=300, required=False, label="If you ask for more, what is it for?", help_text="Optional."
    )


class AdmissionForm(forms.Form):
    visits_each = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_VISITS_EACH,
        initial=1,
        label="Visits for each participant",
        help_text="Each takes a place and is paid. Nobody is given the same task twice.",
    )
    paces_itself = forms.BooleanField(
        required=False, initial=True, label="Let in only as many people at once as there is work for"
    )

    def clean_visits_each(self) -> int:
        return self.cleaned_data["visits_each"] or 1


class TermsForm(SpendingForm, AdmissionForm):
    field_order = ("title", "description", "reward", "minutes", "places")

    title = forms.CharField(max_length=128, help_text="What workers see in the provider's list.")
    description = forms.CharField(max_length=1999, widget=forms.Textarea({"rows": 3}))
    reward = MoneyField(label="Reward for one visit")
    minutes = forms.IntegerField(min_value=1, max_value=600, label="Minutes that a visit takes")
    places = forms.IntegerField(min_value=1, max_value=MOST_PLACES, help_text="One place pays for one visit.")
    countries = forms.CharField(
        required=False, max_length=200, help_text="Two-letter codes, such as US, GB, CA."
    )
    approval_rate = forms.IntegerField(
        required=False, min_value=0, max_value=100, label="Least approval rate, in %"
    )
    approved_count = forms.IntegerField(
        required=False, min_value=0, max_value=10**6, label="Fewest approved HITs"
    )
    desktop_only = forms.BooleanField(required=False, label="Desktop computers only")
    filters = forms.CharField(
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 2}),
        label="Filters by id",
        help_text="Optional. A filter's id and its values on each line, such as "
        "previous_studies_blocklist: 66aa01, 66aa02",
    )
    extends_itself = forms.BooleanField(
        required=False,
        label="Add places when later rounds need them",
        help_text="Without asking again, but never past the project's money limit.",
    )
    approves_itself = forms.BooleanField(
        required=False,
        initial=True,
        label="Approve finished work at once",
        help_text="Work by an excluded worker, or with a wrong code, always waits for you.",
    )

    def __init__(self, data: Any, currency: str, profile: Profile, **options: Any) -> None:
        super().__init__(data, currency, **options)
        self.profile = profile
        unused = set(Requirements.__dataclass_fields__) - profile.requirements
        if not profile.limits_admission:
            unused |= set(AdmissionForm.base_fields)
        for name in unused:
            self.fields.pop(name, None)

    def clean_countries(self) -> tuple[str, ...]:
        codes = tuple(dict.fromkeys(split_list(self.cleaned_data["countries"].upper())))
        if wrong := [code for code in codes if not re.fullmatch("[A-Z]{2}", code) or code == "UK"]:
            raise forms.ValidationError(f"“{wrong[0]}” is not a country's code. Britain's, for one, is GB.")
        if len(codes) > MOST_COUNTRIES:
            raise forms.ValidationError(f"Name at most {MOST_COUNTRIES} countries.")
        return codes

    def clean_filters(self) -> dict[str, tuple[str, ...]]:
        filters: dict[str, tuple[str, ...]] = {}
        for line in filter(str.strip, self.cleaned_data["filters"].splitlines()):
            name, _, values = (text.strip() for text in line.partition(":"))
            if not (re.fullmatch(r"[\w-]+", name) and split_list(values)):
                raise forms.ValidationError(f"“{line[:60]}” needs a filter's id, a colon and some values.")
            filters[name] = (*filters.get(name, ()), *split_list(values))
        return filters

    def terms(self) -> Terms:
        values = dict(self.cleaned_data)
        del values["token"]
        requirements = Requirements(**{name: values.pop(name) for name in self.profile.requirements})
        return Terms(provider=self.profile.name, requirements=requirements, **values)


class ExtensionForm(OrderForm):
    # The places that the page showed, so that sending the form twice adds to them once.
    before = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
    more = forms.IntegerField(min_value=1, max_value=MOST_PLACES, label="Places to add")


class BonusForm(SpendingForm):
    amount = MoneyField(label="Amount for each worker")
    reason = forms.CharField(max_length=LONGEST_REASON, widget=forms.Textarea({"rows": 2}))
    with_message = forms.BooleanField(
        required=False,
        initial=True,
        label="Send this to the worker as a message",
        help_text="Once the money has arrived, and with its amount. Otherwise they see only the money.",
    )

    def __init__(self, data: Any, currency: str, profile: Profile, **options: Any) -> None:
        super().__init__(data, currency, **options)
        if not profile.sends_messages:
            del self.fields["with_message"]
            self.fields["reason"].help_text = "The worker reads this."


class CompensationForm(BonusForm):
    amount = MoneyField(least="0", label="Amount")
    outside = forms.BooleanField(
        required=False,
        label="I have settled this outside Scriptloom",
        help_text="Nothing is sent, and the ledger records the amount. With 0, nothing is owed.",
    )


def split_list(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)
