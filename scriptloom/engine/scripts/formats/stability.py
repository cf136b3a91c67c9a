"""A script's stability, as part of its JSON and of its text."""

import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.records import clean_name
from scriptloom.engine.scripts.stability.summary import count_grades, direct_orders, main_events
from scriptloom.engine.scripts.stability.values import Stability, grade
from scriptloom.engine.scripts.values import Script

BAR_LENGTH = 40
LINE_LENGTH = 90


def stability_to_dict(stability: Stability) -> dict[str, Any]:
    return {
        name: list(value) if isinstance(value, tuple) else value for name, value in asdict(stability).items()
    }


def stability_from_dict(data: object) -> Stability:
    # Imported here, since it is slow to load and few scripts need it.
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Stability).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, ('stability', *first['loc'])))!r}: {first['msg']}") from None


def stability_lines(script: Script, stability: Stability) -> Iterator[str]:
    names = {event.id: f"{event.id}. {clean_name(event.label)}" for event in script.events}
    events, orders = main_events(script, stability), direct_orders(script, stability)
    yield f"  Stability, from 0 to 1, when {stability.halves} halves of the ESDs are clustered again"
    yield ""
    yield f"  Events: {count_grades(events)}"
    for event in events:
        merge = f"  (often merges with {event.merges_with})" if event.merges_with else ""
        yield f"    {_figure(event.stability)}  {names[event.event]}{merge}"
    yield ""
    yield f"  Orders: {count_grades(orders)}"
    for order in orders:
        relation = "in either order with" if order.flexible else "before"
        yield f"    {_figure(order.stability)}  {names[order.first]}  {relation}  {names[order.second]}"
    yield ""
    yield from _growth_plot(stability)
    yield ""
    yield from textwrap.wrap(stability.reading, LINE_LENGTH, initial_indent="  ", subsequent_indent="  ")


def _figure(stability: float | None) -> str:
    return f"{'' if stability is None else f'{stability:.2f}':4} {grade(stability):10}"


def _growth_plot(stability: Stability) -> Iterator[str]:
    scale = BAR_LENGTH / max(1, *(point.recurring_events for point in stability.growth))
    yield "  Events found: main ones (#), and others that several ESDs mention (+)"
    for point in stability.growth:
        bar = ("#" * round(point.main_events * scale)).ljust(round(point.recurring_events * scale), "+")
        others = point.recurring_events - point.main_events
        yield f"    {point.esds:5,} ESDs  {bar:{BAR_LENGTH}}  {point.main_events:.1f} + {others:.1f}"
