"""A paid study with a fault at each outside call in turn.

The study is a few stages. Each is first reconciled cleanly, which gives the outcome to expect. Then it is
wound back and run again for each of its calls and each fault, and must recover to that same outcome.
"""

import random
from contextlib import contextmanager, suppress

from django.db import connection, transaction

from scriptloom.crowd.models import Batch, Bonus, Submission, Worker
from scriptloom.crowd.payments.batches import extend_batch, set_admission, set_batch_state
from scriptloom.crowd.payments.bonuses import compensate, settle_bonus
from scriptloom.crowd.payments.decisions import approve, ask_for_return, reject
from scriptloom.crowd.providers.mturk import client as mturk_client
from scriptloom.crowd.providers.prolific import client as prolific_client
from scriptloom.crowd.providers.values import Requirements
from scriptloom.crowd.workers import exclude_worker
from tests.fakes.parts import REASON
from tests.support.factories import owner_of
from tests.support.payments import finished, give_bonus, handed_in, listed, make_batch, reconcile, sums

FAULTS = ("refused", "throttled", "dropped", "killed")
CLIENTS = {"mturk": mturk_client.Client, "prolific": prolific_client.Client}
READS = ("get", "list")


class Killed(BaseException):
    pass


def stages(pool, fake):
    owner = owner_of(pool.project)
    batch = make_batch(pool, fake)
    yield "publish"
    good, bad, late = handed_in(fake, "AGOOD"), handed_in(fake, "ABAD"), finished(fake, "ALATE")
    exclude_worker(bad.worker, Worker.Exclusion.CHECKS)
    extend_batch(batch, before=3, more=7, member=owner)
    yield "approve, exclude and extend"
    reject(bad, REASON, member=owner)
    give_bonus(good)
    set_batch_state(batch, Batch.State.PAUSED)
    yield "reject, pay a bonus and pause"
    set_batch_state(batch, Batch.State.OPEN)
    fake.advance(hours=7)
    yield "resume"
    outside = fake.name == "mturk"
    compensate(
        late, amount=150, fee=0 if outside else 50, reason="Sorry", token="t", member=owner, outside=outside
    )
    set_batch_state(batch, Batch.State.CLOSED)
    yield "compensate and stop"


def stages_with_returns(pool, fake):
    """The reward's fee is no whole number of cents, so the ledger is right only once it has the bill."""
    owner = owner_of(pool.project)
    wanted = Requirements(ranges={"age": (18, 65)})
    batch = make_batch(
        pool, fake, reward=139, places=5, visits_each=2, paces_itself=True, requirements=wanted
    )
    yield "publish"
    good, careless = handed_in(fake, "AGOOD"), handed_in(fake, "ACARELESS")
    declined, _ = fake.accept("ADECLINED")
    fake.submit(declined, batch.exit_codes["no_consent"])
    exclude_worker(careless.worker, Worker.Exclusion.CHECKS)
    handed_in(fake, "AGOOD")
    set_admission(batch, visits_each=3, paces_itself=True)
    yield "approve two visits, and change the limits"
    ask_for_return(careless, "The checks were failed.", member=owner)
    give_bonus(good, with_message=True)
    fake.payment_delay = 0
    yield "ask for a return, and pay a bonus with a message"
    fake.give_back(careless.external_id)
    fake.settle(fake.submissions[declined], "SCREENED OUT", 20)
    set_batch_state(batch, Batch.State.CLOSED)
    yield "stop"


def outcome(project, fake):
    return {
        "published": list(fake.published().values()),
        "recruiting": len(fake.recruiting()),
        "moved": sorted((payment.kind, payment.worker, payment.amount) for payment in fake.ledger),
        "excluded": fake.excluded(),
        "submissions": list(Submission.objects.order_by("pk").values_list("status", flat=True)),
        "bonuses": list(Bonus.objects.order_by("pk").values_list("state", flat=True)),
        "batch": Batch.objects.values_list("state", "problem").get(provider=fake.name),
        "paid": sums(project)[1],
    } | (
        {
            "messages": list(fake.messages),
            "return requests": list(fake.return_requests),
            "limits": [dict(study["submissions_config"]) for study in fake.studies.values()],
        }
        if fake.name == "prolific"
        else {}
    )


@contextmanager
def killed_after(fake, monkeypatch, calls):
    """From that call's reply on, the process can neither act nor reach the database, even to clean up."""
    last, call = len(fake.log) + calls, CLIENTS[fake.name].call

    def alive():
        if len(fake.log) >= last:
            raise Killed

    def mortal_call(*arguments, **fields):
        try:
            return call(*arguments, **fields)
        finally:
            alive()

    def mortal_query(execute, *arguments):
        alive()
        return execute(*arguments)

    with monkeypatch.context() as patch, connection.execute_wrapper(mortal_query), suppress(Killed):
        patch.setattr(CLIENTS[fake.name], "call", mortal_call)
        yield


def attend(project, fake):
    """What a careful owner does with the list of what needs a person, and nothing else."""
    todo, owner = listed(project), owner_of(project)
    for submission in todo.get("undecided", []):
        if not submission.problem:
            continue
        if submission.reason == REASON:
            reject(submission, REASON, member=owner)
        elif submission.reason:
            ask_for_return(submission, submission.reason, member=owner)
        else:
            approve(submission, member=owner)
    for bonus in todo.get("bonuses", []):
        # They trust the page, which says that it has not arrived. They do not peek at the fake.
        settle_bonus(bonus, Bonus.State.WAITING, member=owner)


def recover(project, fake, expected):
    # The first wait outlasts a dead process's turn, but not the delay before a bonus shows.
    for attempt, minutes in enumerate((6, 35, 35, 35)):
        fake.advance(minutes=minutes)
        reconcile()
        if outcome(project, fake) == expected:
            break
        if attempt == 1:
            attend(project, fake)
    return outcome(project, fake)


@contextmanager
def wound_back(fake):
    snapshot = fake.snapshot()
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    fake.restore(snapshot)


def try_faults(stages, pool, fake, monkeypatch, request):
    """The last stage's outcome, and how many faults were tried."""
    # A visit that is left open must outlast the waits of a recovery.
    pool.assignment_seconds, project, chance, tried = 6 * 3600, pool.project, random.Random(5), 0
    pool.save()
    fake.payment_delay = 600
    for stage in stages(pool, fake):
        with wound_back(fake):
            fake.log.clear()
            reconcile()
            calls = list(fake.log)
            expected = recover(project, fake, None) if Bonus.objects.exists() else outcome(project, fake)
        for index, operation in enumerate(calls):
            only_reads = operation.lower().startswith(READS) and not request.config.getoption("all_faults")
            for fault in [chance.choice(FAULTS)] if only_reads else FAULTS:
                with wound_back(fake):
                    if fault == "killed":
                        with killed_after(fake, monkeypatch, index + 1):
                            reconcile()
                    else:
                        fake.inject(fault, after=index)
                        reconcile()
                    assert recover(project, fake, expected) == expected, (stage, index, operation, fault)
                tried += 1
        reconcile()
        recover(project, fake, expected)
    print(f"{fake.name}: recovered from {tried} faults")
    return expected, tried


def test_no_fault_at_any_call_publishes_or_pays_twice_or_loses_a_payment(
    project, paid_pool, fake, monkeypatch, request
):
    expected, tried = try_faults(stages, paid_pool, fake, monkeypatch, request)

    compensation = [("bonus", "ALATE", 150)] if fake.name == "prolific" else []
    assert expected["moved"] == [("bonus", "AGOOD", 30), *compensation, ("reward", "AGOOD", 150)]
    assert (sum(expected["published"]), expected["recruiting"], expected["excluded"]) == (10, 0, {"ABAD"})
    assert sums(project) == {"mturk": (366, 366), "prolific": (440, 440)}[fake.name]
    assert listed(project) == {}
    assert tried > 60


def test_no_fault_writes_to_anyone_twice_or_leaves_the_ledger_off_the_bill(
    project, paid_pool, prolific, monkeypatch, request
):
    expected, tried = try_faults(stages_with_returns, paid_pool, prolific, monkeypatch, request)

    rewards = [("reward", "ADECLINED", 20), ("reward", "AGOOD", 139), ("reward", "AGOOD", 139)]
    assert expected["moved"] == [("bonus", "AGOOD", 30), *rewards]
    assert (len(expected["messages"]), len(expected["return requests"])) == (1, 1)
    assert (sums(project), prolific.bill(), listed(project)) == ((437, 437), 437, {})
    assert tried > 60
