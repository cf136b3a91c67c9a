"""A wording by hand, and later verdicts on the same sentence. The examples are model-written."""

import pytest

from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.exports import simplified_text
from scriptloom.simplification.previews import preview
from scriptloom.simplification.reviews import accept, refuse, undo
from tests.support.documents import held, make_document

TEXT = "The ferry, which leaves at six, takes us to the island, which is small."
ONE_SPLIT = "The ferry takes us to the island, which is small. Our boat leaves at six."
BOTH_SPLIT = "The ferry takes us to a small island. Our boat leaves at six."


@pytest.fixture
def reword(project, reviewer):
    def reword(wording):
        document = make_document(project, TEXT)
        accept(held(document, "which leaves", reviewer), reviewer, text=wording)
        return document, held(document, "which is", reviewer)

    return reword


def test_a_split_that_is_accepted_later_is_made_within_the_wording(reword, reviewer):
    document, other = reword(ONE_SPLIT)
    shown = preview(other, other.clause.decision)

    accept(other, reviewer)

    assert simplified_text(document) == shown.exported
    assert shown.exported.startswith("The ferry takes us to the island. Our boat leaves at six. ")
    assert shown.exported.endswith(" is small.")


def test_a_later_refusal_leaves_a_wording_that_agrees_with_it(reword, reviewer):
    document, other = reword(ONE_SPLIT)
    refuse(other, reviewer, "meaning")
    assert simplified_text(document) == ONE_SPLIT


def test_a_later_refusal_sets_aside_a_wording_that_makes_the_split(reword, reviewer):
    document, other = reword(BOTH_SPLIT)
    shown = preview(other, other.clause.decision)
    assert (shown.exported, shown.if_refused) == (BOTH_SPLIT, TEXT)

    review = refuse(other, reviewer, "meaning")
    assert simplified_text(document) == TEXT
    undo(document, reviewer, review.pk)
    assert simplified_text(document) == BOTH_SPLIT


def test_a_split_that_cannot_be_made_within_the_wording_must_be_typed(reword, reviewer):
    _, other = reword("The ferry leaves at six. It takes us to the island, which is tiny.")
    with pytest.raises(RefusedError, match="reworded by hand just where"):
        accept(other, reviewer)
