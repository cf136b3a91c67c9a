"""Small line plots as inline SVG. They need no style sheet, so they also serve in a downloaded report."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

WIDTH, HEIGHT = 440, 250
LEFT, RIGHT, TOP, BOTTOM = 58, 420, 12, 204
KEY_ROW = 18
MOST_INTERVALS = 5
# Beyond this many points, their dots would hide the line.
MOST_DOTS = 40
# A colour and a dash pattern each, so that lines differ in grey too.
_LOOKS = [("#0f6b6b", "none"), ("#b45309", "6 4"), ("#52606d", "2 3"), ("#6d3fb0", "9 3 2 3")]


@dataclass(frozen=True, slots=True)
class _Axis:
    ticks: list[float]
    start: int
    end: int

    def place(self, value: float) -> str:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return f"{self.start + share * (self.end - self.start):.1f}"


def line_plot(
    lines: Mapping[str, Sequence[tuple[float, float]]],
    *,
    title: str,
    x_label: str,
    y_label: str,
    y_format: str = "{:.2f}",
    from_zero: bool = True,
) -> SafeString:
    """Named lines of (x, y) points, where x is a count. With no point at all, the result is empty."""
    points = [point for line in lines.values() for point in line]
    if not points:
        return SafeString("")
    xs, ys = [x for x, _ in points], [y for _, y in points]
    across = _Axis(round_ticks(min(xs), max(xs), least_step=1), LEFT, RIGHT)
    lowest = min(0, *ys) if from_zero else min(ys)
    upward = _Axis(round_ticks(lowest, max(ys), least_step=0.01), BOTTOM, TOP)
    drawn = [
        {
            "name": name,
            "colour": colour,
            "dashes": dashes,
            "points": [(across.place(x), upward.place(y), f"{x:,g}: {y_format.format(y)}") for x, y in line],
            "dotted": len(line) <= MOST_DOTS,
            "key_y": HEIGHT + KEY_ROW * row + KEY_ROW // 2,
        }
        for row, ((name, line), (colour, dashes)) in enumerate(zip(lines.items(), cycle(_LOOKS)))
    ]
    context = {
        "title": title,
        "x_label": x_label,
        "y_label": y_label,
        "x_ticks": [(across.place(tick), f"{tick:,.0f}") for tick in across.ticks],
        "y_ticks": [(upward.place(tick), y_format.format(tick)) for tick in upward.ticks],
        "lines": drawn,
        "frame": {"left": LEFT, "right": RIGHT, "bottom": BOTTOM, "width": WIDTH},
        "height": HEIGHT + (KEY_ROW * len(lines) if len(lines) > 1 else 0),
    }
    return SafeString(render_to_string("parts/plot.html", context))


def round_ticks(lowest: float, highest: float, *, least_step: float) -> list[float]:
    """At least two evenly spaced round numbers that span the range."""
    rough = max((highest - lowest) / MOST_INTERVALS, least_step)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if round(power * factor / rough, 9) >= 1)
    first, last = math.floor(round(lowest / step, 9)), math.ceil(round(highest / step, 9))
    return [round(index * step, 9) for index in range(first, max(last, first + 1) + 1)]
