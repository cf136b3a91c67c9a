"""Giving and undoing verdicts on splits."""

import re

from django.contrib.auth.models import User
from django.db import transaction

from scriptloom.engine.clauses.values import Decision
from scriptloom.platform.errors import RefusedError
from scriptloom.review.kinds import Verdict
from scriptloom.review.models import Review
from scriptloom.review.panels import add_cases
from scriptloom.review.verdicts import dispute_case, hold_case, next_case, record_review, undo_review
from scriptloom.simplification.models import Document, Question, Sentence, Split
from scriptloom.simplification.originals import obstacles_to
from scriptloom.simplification.outcome import refresh_sentences
from scriptloom.simplification.previews import preview
from scriptloom.simplification.verdicts import ACCEPTED, CORRECTED, REFUSED, make_verdict, reasons_for
from scriptloom.simplification.worker_review.votes import withdraw

LONGEST_WORDING = 50_000


def next_split(document: Document, member: User, *, ruling: bool = False) -> Split | None:
    """The least certain split that waits for this member, leased to them."""
    case = next_case(document.panel, member, ruling=ruling)
    splits = document.splits.select_related("sentence__paragraph", "case")
    return splits.filter(case=case).first() if case else None


def accept(
    split: Split, member: User, decision: Decision | None = None, *, text: str = "", ruling: bool = False
) -> Review:
    """Accept the split as proposed, or corrected by another decision or a wording of the whole sentence."""
    verdict = _acceptance(split, decision or split.clause.decision, text.strip())
    return _record(split, member, verdict, ruling)


def refuse(split: Split, member: User, reason: str, *, ruling: bool = False) -> Review:
    """Leave the clause where it is."""
    reasons = reasons_for(is_relative=split.is_relative)
    if reason not in reasons:
        raise RefusedError(f"The reason must be one of: {', '.join(reasons)}.")
    return _record(split, member, make_verdict(REFUSED, split.clause.decision, reason=reason), ruling)


@transaction.atomic
def undo(document: Document, member: User, review_id: int) -> Review:
    """Returns the deleted review, whose split is the member's next."""
    reviewed = document.splits.filter(case__reviews=review_id).values_list("sentence", flat=True)
    sentences = lock_sentences(*reviewed)
    review = undo_review(document.panel, member, review_id)
    refresh_sentences(sentences)
    return review


@transaction.atomic
def reopen(split: Split, member: User) -> bool:
    """Hand a researcher this split to decide, whatever has become of it. True if as its adjudicator."""
    sentences = lock_sentences(split.sentence_id)
    withdraw(split.questions.all())
    split.refresh_from_db()
    case = split.case
    if case is None:
        ask_for_review(split, member)
        ruling = False
    else:
        ruling = case.state != case.State.WAITING
        if ruling:
            dispute_case(case)
            case.refresh_from_db()
        if not hold_case(case, member, ruling=ruling):
            raise RefusedError("That split is waiting for someone else's verdict.")
    refresh_sentences(sentences)
    return ruling


def ask_for_review(split: Split, member: User) -> None:
    """Give a split that has no case one, ahead of all others, and hand it to the member first."""
    [split.case] = add_cases(split.document.panel, [-1])
    if split.route == Split.Route.HELD_BACK:
        split.route = Split.Route.MISSED
    split.save(update_fields=["case", "route"])
    hold_case(split.case, member)


def lock_sentences(*ids: int) -> list[Sentence]:
    return list(Sentence.objects.filter(pk__in=ids).select_for_update(no_key=True))


@transaction.atomic
def _record(split: Split, member: User, verdict: Verdict, ruling: bool) -> Review:
    if split.case is None:
        raise RefusedError("That split no longer needs a review.")
    sentences = lock_sentences(split.sentence_id)
    review = record_review(split.case, member, verdict, ruling=ruling)
    if verdict["text"]:
        # Workers are shown the sentence without this wording, so its other splits go back to members.
        withdraw(Question.objects.filter(split__sentence=split.sentence_id))
    refresh_sentences(sentences)
    return review


def _acceptance(split: Split, decision: Decision, text: str) -> Verdict:
    shown, original = preview(split, decision), split.sentence.analysis.text
    if len(text) > LONGEST_WORDING:
        raise RefusedError(f"A wording can have at most {LONGEST_WORDING:,} characters.")
    if text.split() == original.split():
        raise RefusedError("That is the sentence as it was. To leave it alone, choose a reason.")
    if text and text.split() != shown.editable.split():
        # Browsers send CRLF. Convert it to the line end that the document uses.
        line_end = re.search(r"\r\n|\r|\n", split.sentence.paragraph.text)
        text = re.sub(r"\r\n|\r|\n", line_end[0] if line_end else "\n", text)
        if obstacle := obstacles_to({split.sentence: text}).get(split.sentence):
            raise RefusedError(f"The document's file cannot take that wording: {obstacle}.")
        return make_verdict(CORRECTED, decision, text=text)
    if shown.failure:
        raise RefusedError(f"That cannot be split: {shown.failure}.")
    # Choosing "Ada" in place of "Byrne" in "Ada Byrne" gives the same rewrite, so it is no correction.
    proposed = split.clause.decision
    if decision == proposed or shown.text == preview(split, proposed).text:
        return make_verdict(ACCEPTED, proposed)
    return make_verdict(CORRECTED, decision)
