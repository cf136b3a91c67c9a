from xml.etree import ElementTree

import pytest

from scriptloom.platform.plots import line_plot, round_ticks

LABELS = {"title": "Growth", "x_label": "Round", "y_label": "Share"}


@pytest.mark.parametrize(
    ("lowest", "highest", "least_step", "ticks"),
    [
        (0, 160, 1, [0, 50, 100, 150, 200]),
        (1, 3, 1, [1, 2, 3]),
        (4, 4, 1, [4, 5]),
        (0.71, 0.88, 0.01, [0.7, 0.75, 0.8, 0.85, 0.9]),
        (0, 1, 0.01, [0, 0.2, 0.4, 0.6, 0.8, 1]),
    ],
)
def test_ticks_are_round_and_span_the_range(lowest, highest, least_step, ticks):
    assert round_ticks(lowest, highest, least_step=least_step) == ticks


def test_points_are_placed_in_the_frame_and_names_stay_text():
    plot = line_plot({"<b>ours</b>": [(0, 0), (1, 0.5), (2, 1)], "theirs": []}, **LABELS)

    svg = ElementTree.fromstring(plot)
    assert svg.find("{*}polyline").get("points").split() == ["58.0,204.0", "239.0,108.0", "420.0,12.0"]
    assert svg.get("aria-label") == "Growth. <b>ours</b>: from 0: 0.00 to 2: 1.00."


def test_no_points_give_no_plot():
    assert line_plot({"ours": []}, **LABELS) == ""
