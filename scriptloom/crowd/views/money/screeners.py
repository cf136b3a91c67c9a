"""Choosing screeners from a provider's own list, as part of the form for a new batch."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict

from scriptloom.crowd.providers.base import ProviderError
from scriptloom.crowd.providers.extras import Screening
from scriptloom.crowd.providers.values import Bound, Requirements, Screener, ScreenerKind
from scriptloom.crowd.views.money.forms import split_list

# The buttons that change the screeners or count the eligible, and do not send the order.
EDITS = ("add_screener", "remove_screener", "usual_screeners", "count_eligible")
# A language, a country and an approval rate.
USUAL_SET_SIZE = 3
# No range is near it, and Django's fields take any number of digits.
_LARGEST = 10**9


class ScreenerForm(forms.Form):
    """`screener` lists the ids of those that have been added. Each has its fields, named after its id."""

    def __init__(self, data: QueryDict, provider: Screening, currency: str) -> None:
        data = data.copy()
        self.editing = any(name in data for name in EDITS)
        try:
            self.offered, self.problem = {item.id: item for item in provider.screeners(currency)}, ""
        except ProviderError as error:
            self.offered, self.problem = {}, str(error)
        names = [*data.getlist("screener"), *data.getlist("add_screener")]
        if "usual_screeners" in data:
            names += self._fill_in_usual(data)
        names = [name for name in dict.fromkeys(names) if name != data.get("remove_screener")]
        self.chosen = [self.offered[name] for name in names if name in self.offered]
        self.missing = [name for name in names if name not in self.offered]
        data.setlist("screener", names)
        super().__init__(data)
        self.sent = data
        for screener in self.chosen:
            self.fields |= _fields_of(screener)

    def _fill_in_usual(self, data: QueryDict) -> Iterator[str]:
        """What the researcher has chosen already stays."""
        for screener in self.offered.values():
            if screener.usual_choices and not data.get(name := f"screener-{screener.id}"):
                data.setlist(name, list(screener.usual_choices))
                yield screener.id
            if screener.usual_lower is not None and not data.get(name := f"screener-{screener.id}-lower"):
                data[name] = str(screener.usual_lower)
                yield screener.id

    @property
    def usual_set_incomplete(self) -> bool:
        usual = [item for item in self.offered.values() if item.usual_choices or item.usual_lower is not None]
        return len(usual) < USUAL_SET_SIZE

    @property
    def rows(self) -> list[tuple[Screener, list[forms.BoundField]]]:
        return [(screener, [self[name] for name in _fields_of(screener)]) for screener in self.chosen]

    @property
    def others(self) -> list[Screener]:
        return sorted(
            (item for item in self.offered.values() if item not in self.chosen),
            key=lambda item: item.title.casefold(),
        )

    @property
    def hidden_values(self) -> list[tuple[str, str]]:
        """All that was chosen, for a page that does not show it."""
        return [
            (name, value)
            for name, values in self.sent.lists()
            if name.startswith("screener")
            for value in values
        ]

    def clean(self) -> dict[str, Any]:
        # Leaving a screener out would publish to people whom the researcher did not want.
        if self.missing and self.problem:
            raise forms.ValidationError("Your screeners are kept, but cannot be checked now. Try again.")
        if self.missing:
            raise forms.ValidationError(
                f"“{self.missing[0][:60]}” is no longer in the list, and is taken out."
            )
        for screener in self.chosen:
            names = list(_fields_of(screener))
            if any(name in self.errors for name in names):
                continue
            values = self._values(screener)
            if all(value is None for value in values) and not self.editing:
                self.add_error(names[0], "Say who qualifies, or remove this screener.")
            elif len(names) == 2 and None not in values and values[0] > values[1]:
                self.add_error(names[1], "The upper end is below the lower one.")
        return self.cleaned_data

    def _values(self, screener: Screener) -> tuple[Any, ...]:
        """The ids that qualify, or the two bounds."""
        values = [self.cleaned_data[name] for name in _fields_of(screener)]
        if screener.kind == ScreenerKind.CHOICE:
            return tuple(dict.fromkeys(values[0]))
        if screener.kind == ScreenerKind.IDS:
            return tuple(split_list(values[0]))
        return tuple(value.isoformat() if isinstance(value, date) else value for value in values)

    def added_to(self, requirements: Requirements) -> Requirements:
        """Call once it is valid. Filters that were typed by their ids join those of the same screener."""
        filters, ranges, summary = dict(requirements.filters), {}, []
        for screener in self.chosen:
            values = self._values(screener)
            if all(value is None for value in values):
                continue
            if screener.kind in (ScreenerKind.CHOICE, ScreenerKind.IDS):
                filters[screener.id] = tuple(dict.fromkeys((*values, *filters.get(screener.id, ()))))
                words = ", ".join(screener.choices.get(value, value) for value in filters[screener.id])
            else:
                ranges[screener.id] = (values[0], values[1])
                words = _range_in_words(*values)
            summary.append(f"{screener.title}: {words}")
        named = {screener.id for screener in self.chosen if screener.id in filters}
        summary += [f"{name}: {', '.join(values)}" for name, values in filters.items() if name not in named]
        return replace(requirements, filters=filters, ranges=ranges, summary=tuple(summary))


def _fields_of(screener: Screener) -> dict[str, forms.Field]:
    name = f"screener-{screener.id}"
    if screener.kind == ScreenerKind.CHOICE:
        choices, widget = list(screener.choices.items()), forms.CheckboxSelectMultiple
        return {name: forms.MultipleChoiceField(choices=choices, required=False, widget=widget)}
    if screener.kind == ScreenerKind.IDS:
        return {name: forms.CharField(required=False, max_length=20_000, label="Ids, separated by commas")}
    return {f"{name}-lower": _bound_field(screener, "From"), f"{name}-upper": _bound_field(screener, "To")}


def _bound_field(screener: Screener, label: str) -> forms.Field:
    if screener.kind == ScreenerKind.DATE:
        return forms.DateField(required=False, label=label, widget=forms.DateInput({"type": "date"}))
    least = screener.least if isinstance(screener.least, int | float) else -_LARGEST
    most = screener.most if isinstance(screener.most, int | float) else _LARGEST
    if screener.kind == ScreenerKind.FLOAT:
        return forms.FloatField(required=False, label=label, min_value=least, max_value=most)
    return forms.IntegerField(required=False, label=label, min_value=int(least), max_value=int(most))


def _range_in_words(lower: Bound, upper: Bound) -> str:
    if upper is None:
        return f"from {lower}"
    return f"up to {upper}" if lower is None else f"{lower} to {upper}"
