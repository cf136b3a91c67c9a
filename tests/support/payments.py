"""A paid study in a few lines: the owner's decisions, workers who come through a fake, and the reconciler."""

import secrets
from urllib.parse import urlsplit

from django.utils import timezone

from scriptloom.crowd.assignments import finish_assignment
from scriptloom.crowd.models import Batch, Bonus, Part, Submission
from scriptloom.crowd.payments.arrivals import admit
from scriptloom.crowd.payments.attention import needs_a_person
from scriptloom.crowd.payments.batches import publish_batch
from scriptloom.crowd.payments.bonuses import grant_bonuses
from scriptloom.crowd.payments.ledger import totals
from scriptloom.crowd.payments.quotes import Terms, quote_batch
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.reconciliation.schedule import reconcile_due_batches
from tests.fakes.parts import query_of
from tests.support.factories import answer_page, make_asking_study, make_scenario, owner_of

REWARD = 150
# A reward with its fee.
PLACE = {"mturk": 180, "prolific": 200}


def make_paid_pool(project, *, limit=10_000):
    """Two questions on separate pages, with three slots each."""
    project.money_limit = limit
    project.save()
    return make_asking_study(make_scenario(project), [("a", 2, "b"), ("c", 2, "d")]).pool


def make_batch(pool, fake, **changes):
    """Confirmed by the owner, but not yet reconciled."""
    values = {
        "title": "Match steps",
        "description": "Pick a step.",
        "reward": REWARD,
        "minutes": 10,
        "places": 3,
    }
    quote = quote_batch(pool, Terms(provider=fake.name, **values | changes))
    return publish_batch(pool, quote, token=secrets.token_hex(16), member=owner_of(pool.project))


def published(pool, fake, **changes):
    batch = make_batch(pool, fake, **changes)
    reconcile(batch)
    return batch


def reconcile(*stale):
    """The periodic task, with every live batch due. The given rows are read again afterwards."""
    Batch.objects.exclude(due_at=None).update(due_at=timezone.now())
    reconcile_due_batches()
    for row in stale:
        row.refresh_from_db()


def arrive(fake, worker):
    """Accept a place and come to the site."""
    _, url = fake.accept(worker)
    part = Part.objects.get(token=urlsplit(url).path.split("/")[-2])
    assignment = admit(part, get_provider(fake.name).read_entry(query_of(url)))
    return Submission.objects.get(assignment=assignment)


def finished(fake, worker):
    submission = arrive(fake, worker)
    answer_page(submission.assignment, "2")
    finish_assignment(submission.assignment)
    return submission


def handed_in(fake, worker):
    submission = finished(fake, worker)
    fake.submit(submission.external_id, submission.assignment.code)
    return submission


def give_bonus(submission, amount=30, *, token=None, with_message=False):
    submission.refresh_from_db()
    batch = submission.part.batch
    grant_bonuses(
        batch,
        [submission],
        amount=amount,
        fee=get_provider(batch.provider).fee(amount),
        reason="Careful work",
        token=token or secrets.token_hex(16),
        member=owner_of(batch.pool.project),
        with_message=with_message,
    )
    return Bonus.objects.latest("pk")


def sums(project):
    """Committed, and paid."""
    found = totals(project.ledger.all())
    return found.committed, found.paid


def listed(project):
    """The lists of what needs a person that are not empty."""
    attention = needs_a_person(project)
    lists = {name: list(getattr(attention, name)) for name in attention.__slots__}
    return {name: rows for name, rows in lists.items() if rows}
