import pytest

from scriptloom import simplify


@pytest.mark.parametrize(
    ("text", "simplified"),
    [
        ("Ada, who runs the <b>clinic</b>, sings.", "Ada sings. Ada runs the <b>clinic</b>."),
        ("We met <b>Ada</b> Byrne, who sings.", "We met <b>Ada</b> Byrne. Ada Byrne sings."),
        ('We met <a href="a">Ada</a>, who sings.', 'We met <a href="a">Ada</a>. Ada sings.'),
        (
            "The plan, which <b>the board</b> rejected, was good.",
            "The plan was good. <b>The board</b> rejected the plan.",
        ),
        ("We met Ada, who sings.²", "We met Ada.² Ada sings."),
        ("We met Clara, who sings.12", "We met Clara.12 Clara sings."),
        ("Ada, who sells Lego®, sings.", "Ada sings. Ada sells Lego®."),
        ("We sell Lego®, which is dear.", "We sell Lego®. Lego is dear."),
        ("Ada, who works for Yahoo!, sings.", "Ada sings. Ada works for Yahoo!"),
    ],
)
def test_tags_and_marks_stay_with_their_words(text, simplified):
    assert simplify(text, threshold=0).simplified == simplified


@pytest.mark.parametrize("year", ["", " (2004)", " [2004]"])
def test_cited_authors_are_named_as_they_were(year):
    result = simplify(f"Quill et al.{year}, who studied tides, found no change.")

    assert result.simplified == f"Quill et al.{year} found no change. Quill et al. studied tides."


@pytest.mark.parametrize(
    "text",
    ["We use List<String>, which is fast.", "We met Ada, <b>who sings</b>.", "We met Ada, **who sings**."],
)
def test_a_split_that_would_lose_or_empty_a_tag_is_not_made(text):
    assert simplify(text, threshold=0).simplified == text


def test_a_clause_after_code_leaves_the_code_whole():
    assert (
        simplify("Set `--fast`, which skips the checks.").simplified == "Set `--fast`. This skips the checks."
    )
