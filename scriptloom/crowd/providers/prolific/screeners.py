"""Prolific's filters, to and from our screeners and requirements."""

from collections.abc import Mapping
from typing import Any

from scriptloom.crowd.providers.values import Requirements, Screener, ScreenerKind

USUAL_APPROVAL_RATE = 95
_COUNTRIES = {"GBP": "United Kingdom", "USD": "United States"}
_RANGES = {"integer": ScreenerKind.INTEGER, "float": ScreenerKind.FLOAT, "date": ScreenerKind.DATE}


def read_screener(item: Mapping[str, Any], currency: str) -> Screener | None:
    """`None` for a kind of filter that we cannot fill in."""
    name, choices = item["filter_id"], item.get("choices") or {}
    if item.get("type") == "select":
        kind = ScreenerKind.CHOICE if choices else ScreenerKind.IDS
    elif item.get("type") == "range" and (data_type := str(item.get("data_type")).lower()) in _RANGES:
        kind = _RANGES[data_type]
    else:
        return None
    # By label, since Prolific does not promise that a choice keeps its id.
    usual = {"fluent-languages": "English", "current-country-of-residence": _COUNTRIES.get(currency)}
    return Screener(
        id=name,
        title=item.get("title") or name,
        question=item.get("question") or item.get("description") or "",
        kind=kind,
        choices={str(key): str(label) for key, label in choices.items()},
        least=item.get("min"),
        most=item.get("max"),
        usual_choices=tuple(str(key) for key, label in choices.items() if label == usual.get(name)),
        usual_lower=USUAL_APPROVAL_RATE if name == "approval_rate" else None,
    )


def write_filters(requirements: Requirements, exclusion_list: str) -> list[dict[str, Any]]:
    """Always `filters`: a saved filter set cannot be combined with them, and would displace our blocklist."""
    values = {name: list(chosen) for name, chosen in requirements.filters.items()}
    if exclusion_list:
        values.setdefault("participant_group_blocklist", []).append(exclusion_list)
    filters: list[dict[str, Any]] = [
        {"filter_id": name, "selected_values": chosen} for name, chosen in values.items()
    ]
    for name, bounds in requirements.ranges.items():
        given = {
            end: bound for end, bound in zip(("lower", "upper"), bounds, strict=True) if bound is not None
        }
        filters.append({"filter_id": name, "selected_range": given})
    return filters
