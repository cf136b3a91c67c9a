"""A paid study with a fault at each outside call in turn.

The study is a few stages. Each is first reconciled cleanly, which gives the outcome to expect. Then it is
wound back and run again for each of its calls and each fault, and must recover to that same outcome.
"""

import random
from contextlib import contextmanager, suppress

from django.db import connection, transaction

from scriptloom.crowd.models import Batch, Bonus, Submission, Worker
from scriptloom.crowd.payments.batches import extend_batch, set_batch_state
from scriptloom.crowd.payments.bonuses import compensate, settle_bonus
from scriptloom.crowd.payments.decisions import approve, reject
from scriptloom.crowd.providers.mturk import client as mturk_client
from scriptloom.crowd.providers.prolific import client as prolific_client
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
    }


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
        if submission.problem:
            reject(submission, REASON, member=owner) if submission.reason else approve(
                submission, member=owner
            )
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


def test_no_fault_at_any_call_publishes_or_pays_twice_or_loses_a_payment(
    project, paid_pool, fake, monkeypatch, request
):
    # A visit that is left open must outlast the waits of a recovery.
    paid_pool.assignment_seconds, chance, tried = 6 * 3600, random.Random(5), 0
    paid_pool.save()
    fake.payment_delay = 600
    for stage in stages(paid_pool, fake):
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

    compensation = [("bonus", "ALATE", 150)] if fake.name == "prolific" else []
    assert expected["moved"] == [("bonus", "AGOOD", 30), *compensation, ("reward", "AGOOD", 150)]
    assert (sum(expected["published"]), expected["recruiting"], expected["excluded"]) == (10, 0, {"ABAD"})
    assert sums(project) == {"mturk": (366, 366), "prolific": (440, 440)}[fake.name]
    assert listed(project) == {}
    assert tried > 60
    print(f"{fake.name}: recovered from {tried} faults")
