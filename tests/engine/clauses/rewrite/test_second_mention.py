import pytest

from scriptloom.engine.clauses.rewrite.sentences import rewrite
from tests.engine.clauses.marked import decided


def new_sentence(marked):
    return rewrite(*decided(marked)).sentences[-1]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "He faced anti-war {Democrats} (called Copperheads), <who despised him>.",
            "These anti-war Democrats despised him.",
        ),
        (
            "It hit nine round-the-world {yachts}, <which left Sydney>.",
            "These round-the-world yachts left Sydney.",
        ),
        (
            "They formed an interim {government}, <which lasted a year>.",
            "This interim government lasted a year.",
        ),
        ("They held a suspected {spy}, <who denied it>.", "This suspected spy denied it."),
        ("They hired most of the {nurses}, <who came in May>.", "These nurses came in May."),
        ("He owns ten {books}, <of which two are rare>.", "Of these books, two are rare."),
        ("She was held by de {Vere}, <who kept the key>.", "De Vere kept the key."),
        ("We met van der {Berg}, <who sings>.", "Van der Berg sings."),
        ("Avoid grapefruit {juice}, <which raises the dose>.", "This raises the dose."),
        ("They built a {dam}, <which caused floods>.", "This caused floods."),
        ("Each shop has at least three {clerks}, <who work late>.", "These clerks work late."),
        ("The methods include {dissection}, <which is old>.", "Dissection is old."),
        ("The count is over {700}, <of which most are frogs>.", "Of these, most are frogs."),
        ("We toured northern {France}, <which was wet>.", "Northern France was wet."),
        ("We met her {mother}-in-law, <who sings>.", "Her mother-in-law sings."),
        ("We saw the tallest {tower} in the north of the city, <which leans>.", "This tower leans."),
    ],
)
def test_a_mention_points_to_the_same_thing(marked, expected):
    assert new_sentence(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Margaret {Holloway}, <who founded the school>, retired in May.", "Holloway founded the school."),
        ("Mrs Margaret {Holloway}, <who founded the school>, retired in May.", "She founded the school."),
        ("Margaret {Holloway}, <who sings>, married Tom Holloway.", "Margaret Holloway sings."),
        ("Van {Dyke}, <who sings>, retired in May.", "Van Dyke sings."),
        ("My elder {brother}, <who sings>, retired in May.", "He sings."),
        ("My elder {brother}, <who sings>, thanked the doctor.", "My elder brother sings."),
        ("The young {doctor}, <who sings>, retired in May.", "The young doctor sings."),
        ("The old stone {bridge}, <which dates from 1200>, collapsed.", "It dates from 1200."),
        (
            "The old stone {bridge}, <which dates from 1200>, faces a mill.",
            "The old stone bridge dates from 1200.",
        ),
    ],
)
def test_a_short_form_is_used_only_where_the_text_settles_it(marked, expected):
    assert new_sentence(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("We use `{numpy}`, <which is fast>.", "`numpy` is fast."),
        ("We call the `read_all()` {function}, <which is fast>.", "The `read_all()` function is fast."),
        ("We read the [user {guide}](a/b_c), <which is long>.", "The [user guide](a/b_c) is long."),
        ("We met a **very old** {friend}, <who sings>.", "This **very old** friend sings."),
        ("We met *an old {friend}*, <who sings>.", "This *old friend* sings."),
    ],
)
def test_a_mention_keeps_its_markdown_whole(marked, expected):
    assert new_sentence(marked) == expected


@pytest.mark.parametrize(("space", "copied"), [("\u00a0", "\u00a0"), ("\u202f", "\u202f"), (" \n", " ")])
def test_a_mention_keeps_no_break_spaces_but_no_line_ends(space, copied):
    assert new_sentence(f"Dr.{space}{{Patel}}, <who sings>, left.") == f"Dr.{copied}Patel sings."
