import pytest

from scriptloom.engine.clauses.segmentation import segment


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Smith met J. R. Hale at 5 p.m. on Friday.", "They talked."],
        ["She joined Acme Inc.", "The firm grew."],
        ['He asked "Why?" and left.', "Nobody knew!", "(It rained.)", "We went.[3]", "So did they."],
        ["It costs 3.50, e.g. in St. Ives (see p. 4).", "That is cheap."],
        ["She joined Yahoo! Japan in May.", "She loved Leeds!", "It rained.", "Was it Ada?", "Tom knew."],
        ["See Sect. 4, Eq. (2), App. B and Thm. 3 first.", "Pvt. Reed read Phil. 2:3 and Isa. 40 aloud."],
        ["It struck Leeds.", "40 people left, incl. the mayor, on misc. boats.", "iPhones sank."],
        ["it rained all day.", "we stayed in."],
        ["It is closed.²", "It is red.¹,³", "It was painted.12", "It holds 10⁶ litres."],
        ["We use ASP.Net and System.Out at example.com/a.Html today."],
    ],
)
def test_abbreviations_and_marks_do_not_end_a_sentence(sentences):
    assert [part.text for part in segment(" ".join(sentences))] == sentences


def test_a_sentence_ends_though_the_space_after_it_is_missing():
    assert [part.text for part in segment("Ada left.Tom stayed in Leeds.It rained.")] == [
        "Ada left.",
        "Tom stayed in Leeds.",
        "It rained.",
    ]


def test_a_wrapped_sentence_is_one_but_headings_and_items_stand_alone():
    text = "# Notes\nThe letter from\nAda Byrne came late.\n\n- milk\n- eggs\n"

    assert [part.text for part in segment(text)] == [
        "Notes",
        "The letter from\nAda Byrne came late.",
        "milk",
        "eggs",
    ]


def test_a_quotation_stays_open_across_sentences_but_not_paragraphs():
    parts = segment('"One. Two." Three. "Four.\n\nFive.')

    assert [part.open_quote for part in parts] == ["", '"', "", "", ""]
