import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom.engine.scripts.formats.step_lists import split_whole_esd
from scriptloom.engine.scripts.formats.step_text import tidy_step


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("1. Boil", "Boil"),
        ("- 2) Boil", "Boil"),
        ("**Step 3:** Boil", "Boil"),
        ("Cafe\u0301", "Café"),
        ("Step 3 Boil", "Boil"),
        ("１．Boil", "Boil"),
        ("&bull; Salt &amp;amp; stir, don&#39;t boil", "Salt & stir, don't boil"),
        *((filler, "") for filler in ("N/A", "n.a.", "NA", "{}", "4. none", "--", "-99", "(n/a)", "5.")),
    ],
)
def test_what_is_typed_around_a_step_goes(typed, tidy):
    assert tidy_step(typed) == tidy


@pytest.mark.parametrize(
    "text", ["Nap", "cut&copy", "Step 2 feet back", "None of it is left", "R&D; then go"]
)
def test_a_step_that_only_looks_untidy_stays(text):
    assert tidy_step(text) == text


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(["1.", " ", "-", "&amp;", "lt;", "&#49;", "n/a", "Go", "*", "&nbsp;"])))
def test_tidying_twice_is_tidying_once(pieces):
    once = tidy_step("".join(pieces))

    assert tidy_step(once) == once


@pytest.mark.parametrize(
    "cell",
    [
        '["Salt &amp; stir", "Sip"]',
        "['Salt &amp; stir', 'Sip']",
        '[{"step": 1, "text": "Salt & stir"}, {"step": 2, "text": "Sip"}]',
        '{"step10": "Sip", "step2": "Salt & stir"}',
        "Salt & stir\nSip",
        "1. Salt & stir, 2. Sip",
        "Salt &amp; stir; Sip",
        "Salt & stir -> Sip",
        "Salt & stir<br>Sip",
        "Salt & stir, Sip",
        "['Salt & stir' 'Sip']",
        'c("Salt & stir", "Sip")',
        '[{"id": "s1", "instruction": "Salt & stir"}, {"id": "s2", "instruction": "Sip"}]',
        '{"mine": ["Salt & stir", "Sip"], "browser": "Some browser"}',
    ],
)
def test_a_list_in_one_cell_is_taken_apart(cell):
    assert [tidy_step(part) for part in split_whole_esd(cell)] == ["Salt & stir", "Sip"]
