import re
import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from xml.etree import ElementTree

import pytest
import resvg_py
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.order.precedence import derive_order
from scriptloom.engine.scripts.picture.graph import to_dot, to_png, to_svg
from scriptloom.engine.scripts.picture.outline import outline_script
from scriptloom.engine.scripts.values import Corrections, Event, Script, StepKey
from tests.support.letters import script_of_letters

SVG = "{http://www.w3.org/2000/svg}"


def script(labels, *, rare=(), precedes=(), any_order=(), name="tea"):
    events = (Event(number, label, (), 0.8, 1, number in rare) for number, label in enumerate(labels, 1))
    return Script(name, tuple(events), tuple(precedes), tuple(any_order))


def chain(length, **options):
    pairs = [(a, b) for a in range(1, length + 1) for b in range(a + 1, length + 1)]
    return script([f"do thing {number}" for number in range(length)], precedes=pairs, **options)


def texts(svg):
    """The lines of text of each element that has an id."""
    groups = (element for element in ElementTree.fromstring(svg).iter() if element.get("id"))
    return {group.get("id"): [text.text for text in group.iter(f"{SVG}text")] for group in groups}


def places(svg):
    """Where the first line of each event's text is."""
    found = {}

    def walk(element, x, y):
        for dx, dy in re.findall(r"translate\((\S+) (\S+)\)", element.get("transform", "")):
            x, y = x + float(dx), y + float(dy)
        if element.get("id"):
            first, *others = element.iter(f"{SVG}text")
            label = others[0] if element.get("class") == "rare" else first
            found[label.text] = (round(x + float(first.get("x", 0))), round(y + float(first.get("y"))))
        for child in element:
            walk(child, x, y)

    walk(ElementTree.fromstring(svg), 0, 0)
    return found


def words(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


def arrows(dot):
    return [(int(a), int(b)) for a, b in re.findall(r"(\d+) -> (\d+)", dot)]


def test_rare_events_and_implied_orders_are_left_out():
    drawn = chain(4, rare={2})
    assert list(texts(to_svg(drawn))) == ["event-1", "event-3", "event-4"]
    assert arrows(to_dot(drawn)) == [(1, 3), (3, 4)]


def test_overlapping_any_order_groups_put_no_event_in_two_boxes():
    svg = to_svg(script("abcd", precedes=[(1, 4)], any_order=[(1, 2, 3), (3, 4)]))
    assert (svg.count("stroke-dasharray"), svg.count('id="event-')) == (1, 4)


@pytest.mark.parametrize(
    "label",
    ['"]; x [a="', "<script>x</script>", "<b>", "\\N \\G \\n \\\\ end\\", "&amp; &#65; &", "é 日本 '--"],
)
def test_users_text_stays_text(label):
    svg = to_svg(script([label], name=label))
    assert texts(svg) == {"event-1": [label, "80%"]}
    assert ElementTree.fromstring(svg).get("aria-label") == f"The script of {label}"


def test_characters_that_xml_forbids_become_spaces():
    assert texts(to_svg(script(["a\0b\x1b\nc\ud800d\uffff"])))["event-1"][0] == "a b c d"


def test_the_svg_can_stand_in_a_page_that_forbids_inline_styles():
    svg = to_svg(script("abc", precedes=[(1, 2), (1, 3)], any_order=[(2, 3)]))
    assert svg.startswith("<svg ")
    assert not re.search("style|<script|<!|href", svg)


@pytest.mark.parametrize("labels", [[], [""], ["boil water"]])
def test_even_an_empty_script_makes_a_png(labels):
    assert to_png(script(labels)).startswith(b"\x89PNG")


def test_a_png_has_its_text_on_a_machine_with_no_fonts(monkeypatch):
    monkeypatch.setattr(resvg_py, "svg_to_bytes", partial(resvg_py.svg_to_bytes, skip_system_fonts=True))
    # A missing letter is drawn as nothing or as a box, and either is the same for all letters.
    labels = ["boil", "pour", "чай", "суп", " "]
    assert len({to_png(script([label])) for label in labels}) == len(labels)


def test_a_box_is_wide_enough_for_full_width_letters():
    border = next(ElementTree.fromstring(to_svg(script(["湯" * 20]))).iter(f"{SVG}path")).get("d")
    across = [float(x) for x in re.findall(r"(-?[\d.]+),", border)]
    assert max(across) - min(across) > 20 * 13


def test_what_web_processes_use_loads_no_language_library():
    modules = ["evaluation.comparison", "corrections.corrected_script", "corrections.edits", "picture.graph"]
    imports = ", ".join(f"scriptloom.engine.scripts.{module}" for module in modules)
    code = f"import sys, {imports}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"sklearn", "spacy", "onnxruntime", "gensim", "django"}.isdisjoint(loaded.split())


def test_one_arrow_stands_for_a_whole_box():
    dot = to_dot(script("abcd", precedes=[(1, 2), (1, 3), (1, 4), (2, 4), (3, 4)], any_order=[(2, 3)]))
    assert re.findall(r"-> \d \[(l\w+=\w+)", dot) == ["lhead=cluster_2", "ltail=cluster_2"]
    assert (len(arrows(dot)), dot.count("style=invis")) == (4, 2)


def test_an_arrow_that_holds_for_one_event_of_a_box_goes_to_that_event():
    assert "1 -> 3;" in to_dot(script("abc", precedes=[(1, 3)], any_order=[(2, 3)]))


def test_a_slide_has_a_title_and_wraps_a_long_script_into_columns():
    drawn = chain(19, rare={19}, name="tea & <cake>")
    page, slide = (ElementTree.fromstring(to_svg(drawn, slide=slide)) for slide in (False, True))
    (page_width, page_height), (width, height) = (
        map(float, svg.get("viewBox").split()[2:]) for svg in (page, slide)
    )
    assert page_width < page_height / 4
    assert 1 < width / height < 2
    assert "tea & <cake>" in slide.itertext()
    assert "Left out: 1 of 19 events" in "".join(slide.itertext())
    assert arrows(to_dot(drawn, slide=True)) == arrows(to_dot(drawn))


def drawn_orders(drawn):
    stages = outline_script(drawn).stages
    between = [(a.id, b.id) for one, other in pairwise(stages) for a, b in product(one.events, other.events)]
    return [*between, *(arrow for stage in stages for arrow in stage.arrows)]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.permutations(range(1, 8)), st.sets(st.tuples(st.integers(1, 7), st.integers(1, 7)), max_size=6))
def test_no_path_of_arrows_joins_a_flexible_pair(usual, pairs):
    flexible = tuple((a, b) for a, b in pairs if a < b)
    drawn = replace(script("abcdefg", precedes=derive_order([usual]).precedes), flexible=flexible)
    implied = set(derive_order(drawn_orders(drawn)).precedes)
    assert implied <= set(drawn.precedes)
    assert implied.isdisjoint({*flexible, *(pair[::-1] for pair in flexible)})


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.lists(st.integers(1, 14), min_size=4), min_size=1, max_size=4))
def test_the_arrows_imply_the_order_and_nothing_else(sequences):
    order = derive_order(sequences)
    drawn = script("abcdefghijklmn", precedes=order.precedes, any_order=order.any_order)
    pairs = drawn_orders(drawn)
    assert derive_order(pairs).precedes == order.precedes
    assert len(texts(to_svg(drawn, slide=True))) == 14


def test_the_lines_of_a_label_are_centred_in_any_font():
    lines = list(
        ElementTree.fromstring(to_svg(script(["wait until the water has boiled"]))).iter(f"{SVG}text")
    )
    assert [line.text for line in lines] == ["wait until the", "water has boiled", "80%"]
    assert {(line.get("text-anchor"), line.get("x")) for line in lines} == {("middle", "72")}


COFFEE = script_of_letters(
    *["bfwpd"] * 10, *["bwfpd"] * 6, *["bfwpsd"] * 2, "bwfpzd", "bfwd", *["bfwpdg"] * 5
)


def test_flexible_events_stand_side_by_side_on_a_straight_main_line():
    at = places(to_svg(COFFEE))
    assert at["b"][1] < at["f"][1] == at["w"][1] < at["p"][1]
    assert at["b"][0] == at["p"][0] == at["d"][0]


def test_rare_events_hang_beside_their_place_and_do_not_move_the_main_line():
    main, everything = places(to_svg(COFFEE)), places(to_svg(COFFEE, detail="all"))
    assert {label: everything[label] for label in main} == main
    assert everything["s"][0] > max(x for x, _ in main.values())
    assert main["f"][1] < everything["s"][1] < main["d"][1]


@pytest.mark.parametrize(
    ("detail", "labels", "left_out"),
    [
        ("core", "bdfpw", "Left out: 3 of 8 events, with 8 of 132 steps."),
        ("main", "bdfgpw", "Left out: 2 of 8 events, with 3 of 132 steps."),
        ("more", "bdfgpsw", "Left out: 1 of 8 events, with 1 of 132 steps."),
        ("all", "bdfgpswz", "No event is left out."),
    ],
)
def test_each_level_of_detail_says_what_it_leaves_out(detail, labels, left_out):
    svg = to_svg(COFFEE, slide=True, detail=detail)
    assert "".join(sorted(places(svg))) == labels
    assert left_out in words(svg)
    dot = to_dot(COFFEE, slide=True, detail=detail)
    assert (dot.count('id="event-'), left_out in dot) == (len(labels), True)


def test_an_unknown_level_of_detail_is_refused():
    with pytest.raises(InputError, match="one of core, main, more, all, not 'most'"):
        to_svg(COFFEE, detail="most")


def test_order_counts_are_shown_on_request():
    svg = to_svg(COFFEE, slide=True, order_counts=True)
    assert re.findall(r">(\d+ of \d+)<", svg) == ["25 of 25", "24 of 24", "24 of 24", "5 of 5"]
    assert "“f” before “w”: 18 of 25" in words(svg)
    assert "of 25<" not in to_svg(COFFEE, slide=True)


def test_arrows_from_several_events_to_several_others_meet_in_a_junction():
    dot = to_dot(script("abcdef", precedes=product((1, 2), (3, 4, 5))))
    assert re.findall(r"(\d) -> junction", dot) + re.findall(r"junction_1_3 -> (\d)", dot) == list("12345")
    assert arrows(dot.replace("_1_3", "")) == []


def test_two_events_with_one_name_are_told_apart():
    assert list(places(to_svg(script(["stir", "Stir"], precedes=[(1, 2)])))) == ["stir", "Stir (2)"]


def letters_in_order(drawn):
    labels = {event.id: event.label for event in drawn.events}
    return sorted(labels[a] + labels[b] for a, b in drawn_orders(drawn))


def corrected(kind, first, second):
    """About two steps of the first ESD."""
    return Corrections(**{kind: ((StepKey("0", first), StepKey("0", second)),)})


def test_no_arrow_joins_events_that_only_a_rare_event_puts_in_order():
    drawn = script_of_letters(*["bcfg"] * 5, *["bdfg"] * 5, "bcz", "zdf")
    assert (2, 3) in drawn.precedes
    assert letters_in_order(drawn) == ["bc", "bd", "cf", "df", "fg"]
    assert "order unclear" in words(to_svg(drawn))


@pytest.mark.parametrize(("with_both", "dashed"), [(1, True), (2, False)])
@pytest.mark.parametrize("order_counts", [False, True])
@pytest.mark.parametrize("others", [[], ["gbf", "bgf", "bfg"] * 3], ids=["main line", "in a box"])
def test_an_arrow_that_one_esd_decides_is_dashed(with_both, dashed, order_counts, others):
    drawn = script_of_letters(*["bcdf"] * with_both, *["bcf"] * 5, *["bdf"] * 5, *others)
    svg = to_svg(drawn, slide=True, order_counts=order_counts)
    assert svg.count('stroke-dasharray="3,2.5"') == to_dot(drawn).count("style=dashed") == dashed
    assert ("A dashed arrow" in words(svg)) == dashed


def test_an_order_that_a_researcher_has_fixed_is_drawn_against_all_evidence():
    drawn = script_of_letters(*["bcde"] * 8, corrections=corrected("precedes", 2, 1))
    assert letters_in_order(drawn) == ["bd", "ce", "dc"]
    svg = to_svg(drawn, slide=True)
    assert "dasharray" not in svg
    assert "A researcher has set the order of 1 pair of events." in words(svg)


@pytest.mark.parametrize("esds", [1, 8])
def test_freeing_two_distant_events_frees_none_between_them(esds):
    drawn = script_of_letters(*["bcdef"] * esds, corrections=corrected("either_order", 0, 3))
    assert letters_in_order(drawn) == ["bc", "cd", "de", "ef"]
    svg = to_svg(drawn, slide=True)
    assert [label for label, note in texts(svg).values() if note == "100% [1]"] == ["b", "e"]
    assert "[1] “b” and “e” go in either order" in words(svg)


def test_freed_neighbours_stand_side_by_side():
    drawn = script_of_letters(*["bcde"] * 8, corrections=corrected("either_order", 1, 2))
    assert letters_in_order(drawn) == ["bc", "bd", "ce", "de"]
    assert "[1]" not in to_svg(drawn, slide=True)


def test_an_order_that_everyone_keeps_does_not_give_way_to_a_flexible_pair():
    drawn = script_of_letters(*["bcd"] * 6, *["db"] * 4)
    assert letters_in_order(drawn) == ["bc", "cd"]
    assert outline_script(drawn).exceptions == drawn.flexible == ((1, 3),)


def test_an_event_that_roams_stands_at_its_usual_height():
    at = places(to_svg(script_of_letters(*["bcdxe"] * 12, *["xbcde"] * 5, *["bcdex"] * 5)))
    assert at["x"][1] == at["d"][1]
