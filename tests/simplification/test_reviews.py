import pytest

from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.exports import every_review, settled_reviews, simplified_text
from scriptloom.simplification.figures import figures_of
from scriptloom.simplification.missed_clauses import mark_missed, markable_words
from scriptloom.simplification.outcome import unapplied
from scriptloom.simplification.previews import choose, preview
from scriptloom.simplification.reviews import accept, next_split, refuse, reopen, undo
from tests.support.documents import ADA, FERRY, SINGERS, TEXT, held, make_document, make_reviewer, split_in
from tests.support.factories import owner_of

ADA_SPLIT = "Ada sings. Ada lives in Leeds."
TWO = "We met Ada, who lives in Leeds, at the station, which is new."


def test_least_certain_comes_first_and_two_reviewers_do_not_collide(project):
    document = make_document(project, f"{ADA} We saw the roof of the shed, which leaks. {FERRY}")

    given = [next_split(document, make_reviewer(project)) for _ in range(3)]

    assert given == list(document.splits.order_by("confidence", "pk"))


def test_only_accepted_splits_are_exported(document, reviewer):
    accept(held(document, "who lives", reviewer), reviewer)
    refuse(held(document, "which leaves", reviewer), reviewer, "restrictive")

    assert simplified_text(document) == TEXT.replace(ADA, ADA_SPLIT)
    fields = ("text", "pronoun", "antecedent", "span", "restrictive", "verdict")
    assert [tuple(map(record.get, fields)) for record in settled_reviews(document)] == [
        (ADA, [5, 8], [0, 3], [5, 23], False, "accepted"),
        (FERRY, [11, 16], [4, 9], [11, 30], True, "refused"),
    ]


def test_undo_takes_the_split_out_of_the_text(document, reviewer):
    split = held(document, "who lives", reviewer)

    undo(document, reviewer, accept(split, reviewer).pk)

    assert (simplified_text(document), figures_of(document).sentences_after) == (TEXT, 4)
    assert next_split(document, reviewer) == split


def test_another_antecedent_and_end_are_counted_as_errors(project, reviewer):
    text = "We thanked the cook, who sang at noon."
    document = make_document(project, text)
    split = next_split(document, reviewer)

    accept(split, reviewer, choose(split, 0, text.index(" at noon")))

    assert simplified_text(document) == "We thanked the cook at noon. We sang."
    assert figures_of(document).faults == [("Wrong antecedent", 1, 1), ("Wrong end", 1, 1)]


def test_another_word_of_the_same_name_corrects_nothing(project, reviewer):
    split = next_split(make_document(project, "We met Ada Byrne, who chairs the board."), reviewer)
    assert accept(split, reviewer, choose(split, 7, 38)).verdict["verdict"] == "accepted"


@pytest.mark.parametrize(("antecedent", "end"), [(-1, 23), (5, 23), (0, 8), (0, 9), (0, 99)])
def test_impossible_marks_are_refused(document, antecedent, end):
    with pytest.raises(RefusedError, match=r"antecedent must|clause must|clause needs"):
        choose(split_in(document, "who lives"), antecedent, end)


def test_wording_by_hand_keeps_the_documents_line_ends(project, reviewer):
    document = make_document(project, f"{ADA}\n")

    accept(next_split(document, reviewer), reviewer, text=" Ada sings.\r\nShe lives in Leeds. ")

    assert simplified_text(document) == "Ada sings.\nShe lives in Leeds.\n"
    figures = figures_of(document)
    assert (figures.length_before, figures.length_after) == (6, 3)


def test_wording_that_changes_nothing_is_no_correction(document, reviewer):
    split = held(document, "who lives", reviewer)
    with pytest.raises(RefusedError, match="as it was"):
        accept(split, reviewer, text=ADA)
    assert accept(split, reviewer, text=ADA_SPLIT).verdict["verdict"] == "accepted"


def test_clauses_of_one_sentence_are_shown_alone_and_applied_together(project, reviewer):
    document = make_document(project, TWO)
    first, second = held(document, "who", reviewer), held(document, "which", reviewer)
    accept(first, reviewer, choose(first, TWO.index("Ada"), TWO.index(", at")))
    decision = choose(second, TWO.index("station"), len(TWO))

    shown = preview(second, decision)
    accept(second, reviewer, decision)

    assert shown.text == "We met Ada, who lives in Leeds, at the station. The station is new."
    assert shown.editable == "We met Ada at the station. Ada lives in Leeds. The station is new."
    assert simplified_text(document) == shown.editable


def test_the_latest_wording_of_a_sentence_stands(project, reviewer):
    document = make_document(project, TWO)
    accept(held(document, "which", reviewer), reviewer, text="Earlier. Wording.")
    accept(held(document, "who", reviewer), reviewer, text="Later. Wording.")

    displaced = split_in(document, "which")
    assert simplified_text(document) == "Later. Wording."
    assert list(unapplied(displaced.sentence)) == [displaced.pk]


def test_joined_clauses_leave_only_together(project, reviewer):
    text = "Ada, who lives in Leeds, and who plays chess, sings."
    document = make_document(project, text)

    accept(held(document, "who lives", reviewer), reviewer)
    assert simplified_text(document) == text
    accept(held(document, "who plays", reviewer), reviewer)
    assert simplified_text(document) == f"{ADA_SPLIT} Ada plays chess."


def test_a_split_waits_for_all_its_reviews_and_a_dispute_for_its_ruling(project):
    document = make_document(project, f"{ADA} {FERRY}", reviews_wanted=2)
    first, second, owner = make_reviewer(project), make_reviewer(project), owner_of(project)
    accept(held(document, "who", first), first)
    refuse(held(document, "who", second), second, "meaning")
    refuse(held(document, "which", first), first, "wording")
    refuse(held(document, "which", second), second, "unclear")
    assert [split.status for split in document.splits.order_by("pk")] == ["disputed", "refused"]
    assert simplified_text(document) == f"{ADA} {FERRY}"

    accept(next_split(document, owner, ruling=True), owner, ruling=True)

    figures = figures_of(document)
    assert simplified_text(document) == f"{ADA_SPLIT} {FERRY}"
    assert (figures.unanimous, figures.alpha, figures.faults) == (0.5, 0, [("Reads badly", 1, 0.5)])
    assert [record["ruling"] for record in every_review(document)] == [False] * 4 + [True]


def test_a_researcher_can_take_back_an_accepted_split(project, document, reviewer):
    split, owner = held(document, "who lives", reviewer), owner_of(project)
    accept(split, reviewer)

    assert reopen(split, owner) is True
    assert simplified_text(document) == TEXT
    assert next_split(document, owner, ruling=True) == split


def test_reopening_a_passed_split_puts_it_up_for_review(project):
    document = make_document(project, SINGERS, pass_above=0)
    split, owner = document.splits.filter(route="passed").first(), owner_of(project)

    assert reopen(split, owner) is False
    assert next_split(document, owner) == split
    assert split.sentence.analysis.text in simplified_text(document)


def test_a_missed_clause_comes_next_and_stays_out_of_the_models_figures(document, reviewer):
    paragraph = document.paragraphs.get(number=3)
    next_split(document, reviewer)

    split = mark_missed(paragraph, reviewer, paragraph.text.index("where"))
    assert (next_split(document, reviewer), markable_words(paragraph)) == (split, [])
    accept(split, reviewer, text="We met in the barn. The owls nest there.")

    figures = figures_of(document)
    assert simplified_text(document).endswith("\n\nWe met in the barn. The owls nest there.\n")
    assert (figures.missed, figures.tally.proposed, figures.tally.settled) == (1, 2, 0)


def test_a_clause_that_was_held_back_can_be_marked_and_shows_the_rule(document, reviewer):
    paragraph = document.paragraphs.get(number=1)

    split = mark_missed(paragraph, reviewer, paragraph.text.index("who cheat"))

    assert document.splits.count() == 3
    assert preview(split, split.clause.decision).warning == "the clause is restrictive"


@pytest.mark.parametrize("offset", [-1, 0, 5, 9_999])
def test_only_an_unmarked_pronoun_can_be_marked(document, reviewer, offset):
    paragraph = document.paragraphs.get(number=1)
    with pytest.raises(RefusedError, match="opens no clause"):
        mark_missed(paragraph, reviewer, offset)
    assert paragraph.sentences.count() == 2
