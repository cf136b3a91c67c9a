"""Three of four: what workers' replies make of a question, and of its split."""

from django.db.models import QuerySet

from scriptloom.crowd.leases import fill, lock_leases, save_slots, void
from scriptloom.crowd.models import Lease, Pool, Task, Worker
from scriptloom.review.models import Case
from scriptloom.simplification.models import Question, Reply, Sentence
from scriptloom.simplification.outcome import refresh_sentences
from scriptloom.simplification.verdicts import ACCEPTED, make_verdict

QUORUM = 3
MOST_VOTES = 4

State = Question.State


def settle(question: Question, task: Task) -> None:
    """Settle a question by its votes, and save its locked task. What members have stays theirs."""
    votes = question.replies.filter(lease__state=Lease.State.FILLED).values_list("choice", flat=True)
    good = list(votes).count(Reply.Choice.GOOD)
    bad = len(votes) - good
    if question.state == State.OPEN:
        if good >= QUORUM:
            _set_state(question, State.ACCEPTED)
            _set_accepted(question, accepted=True)
        elif bad >= QUORUM or good + bad >= MOST_VOTES:
            _set_state(question, State.REFUSED if bad >= QUORUM else State.UNDECIDED)
            _offer_to_members(question)
    elif question.state == State.ACCEPTED and good < QUORUM and _set_accepted(question, accepted=False):
        is_stopped = Pool.objects.filter(pk=task.pool_id, state=Pool.State.CLOSED).exists()
        _set_state(question, State.WITHDRAWN if is_stopped else State.OPEN)
        if is_stopped:
            _offer_to_members(question)
    task.open = question.state == State.OPEN
    task.slots = max(MOST_VOTES if good and bad else QUORUM, task.taken)
    save_slots(task)


def withdraw(questions: QuerySet[Question]) -> None:
    """Hand those that are open to members. A reply that is on its way is kept and paid, but has no vote."""
    still_open = questions.filter(state=State.OPEN)
    Task.objects.filter(split_question__in=still_open).update(open=False)
    Task.objects.filter(case__split__questions__in=still_open).update(open=True)
    still_open.update(state=State.WITHDRAWN)


def set_replies_aside(worker: Worker) -> None:
    for lease in _replied(worker, Lease.State.FILLED):
        void(lease)
        settle(Question.objects.get(task=lease.task), lease.task)


def restore_replies(worker: Worker) -> None:
    """A vote comes back only where its slot is still free."""
    for lease in _replied(worker, Lease.State.VOID):
        if fill(lease):
            settle(Question.objects.get(task=lease.task), lease.task)


def _replied(worker: Worker, state: Lease.State) -> QuerySet[Lease]:
    replied = worker.split_replies.values("lease")
    return lock_leases(Lease.objects.filter(pk__in=replied, state=state, is_check=False))


def _set_state(question: Question, state: Question.State) -> None:
    question.state = state
    question.save(update_fields=["state"])


def _offer_to_members(question: Question) -> None:
    Task.objects.filter(case__split__questions=question).update(open=True)


def _set_accepted(question: Question, *, accepted: bool) -> bool:
    """False if the split has gone, or a researcher has taken it over."""
    if (split := question.split) is None:
        return False
    sentences = list(Sentence.objects.filter(pk=split.sentence_id).select_for_update(no_key=True))
    case = Case.objects.filter(split=split)
    if accepted:
        verdict = make_verdict(ACCEPTED, split.clause.decision)
        changed = case.filter(state=Case.State.WAITING).update(state=Case.State.AGREED, decision=verdict)
    else:
        changed = case.filter(state=Case.State.AGREED).update(state=Case.State.WAITING, decision=None)
    refresh_sentences(sentences)
    return bool(changed)
