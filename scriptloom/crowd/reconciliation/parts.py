"""Making a batch's parts at the provider what they should be, and learning what has become of them."""

from typing import Any

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Greatest

from scriptloom.crowd.models import Batch, Part, Submission
from scriptloom.crowd.models.submissions import ASKED_TO_RETURN, CLAIMED
from scriptloom.crowd.payments.batches import set_batch_state
from scriptloom.crowd.payments.bills import unbilled_part_payments
from scriptloom.crowd.payments.demand import admission_for, extend_to_demand
from scriptloom.crowd.payments.ledger import hold_places, lock_money
from scriptloom.crowd.pools import has_run_out
from scriptloom.crowd.providers.base import Provider, ProviderError, unknown_status
from scriptloom.crowd.providers.extras import AdmissionLimits
from scriptloom.crowd.providers.values import Admission, PartSpec, PartState, Recruiting, Requirements, Status
from scriptloom.crowd.reconciliation.exclusions import exclusion_list
from scriptloom.crowd.reconciliation.steps import for_each
from scriptloom.crowd.reconciliation.submissions import record_reports


def pause_if_out_of_work(batch: Batch, provider: Provider) -> None:
    """Workers would go on taking its free places, only to be turned away at our door."""
    if batch.wanted_state != Batch.State.OPEN or not has_run_out(batch.pool):
        return
    taken = Submission.objects.filter(part__batch=batch, status__in=[*CLAIMED, Status.WORKING]).count()
    if batch.held > taken:
        _pause(
            batch,
            f"“{batch.pool}” has no work left, so this batch is paused. Stop it to release the money for its "
            "free places, or resume it once there is more work.",
        )


def _pause(batch: Batch, notice: str) -> None:
    still_open = Batch.objects.filter(pk=batch.pk, state=Batch.State.OPEN)
    if still_open.update(state=Batch.State.PAUSED, notice=notice):
        batch.state = Batch.State.PAUSED


def halt_parts(batch: Batch, provider: Provider) -> None:
    """Pause or stop the parts of a batch that should not be recruiting."""
    if batch.wanted_state == Batch.State.OPEN:
        return
    if batch.wanted_state != batch.state and batch.wanted_state == Batch.State.CLOSED:
        set_batch_state(batch, Batch.State.CLOSED)

    def halt(part: Part) -> None:
        _recover_id(part, provider)
        if batch.state == Batch.State.CLOSED:
            if part.external_id:
                provider.stop(part.external_id)
            _update(part, stopped=True, opened=False)
        elif part.external_id:
            was_opened = part.opened
            # Cleared before the call. Otherwise, if its reply were lost, the next turn would find an opened
            # part paused, and report that the provider had paused it.
            _update(part, opened=False)
            if was_opened or provider.state(part.external_id).recruiting in (
                Recruiting.OPEN,
                Recruiting.UNKNOWN,
            ):
                provider.pause(part.external_id)

    for_each(batch.parts.filter(stopped=False).order_by("pk"), halt)


def read_parts(batch: Batch, provider: Provider) -> None:
    """Take in the submissions, then hold exactly the money that may still be asked for."""

    def read(part: Part) -> None:
        # In this order, someone who submits between the two calls is counted twice rather than not at all.
        state = provider.state(part.external_id)
        record_reports(part, provider.reports(part.external_id))
        _note_state(batch, part, state)

    parts = _with_counts(batch).exclude(external_id="")
    if batch.profile.part_size:
        # A HIT whose every place is decided cannot change, and a large batch has hundreds.
        parts = parts.exclude(decided__gte=F("places"), working=0, unlisted=0)
    for_each(parts.order_by("pk"), read)
    hold_what_is_needed(batch)


def _with_counts(batch: Batch) -> QuerySet[Any]:
    groups = {
        "claimed": [*CLAIMED, Status.OTHER],
        "decided": [Status.APPROVED, Status.REJECTED],
        "rejected": [Status.REJECTED],
        "partly_paid": [Status.PARTLY_PAID],
        "working": [Status.WORKING],
    }
    return batch.parts.annotate(
        **{
            name: Count("submissions", filter=Q(submissions__status__in=group))
            for name, group in groups.items()
        }
    )


def _note_state(batch: Batch, part: Part, state: PartState) -> None:
    # Places that were added on the provider's own site will be paid for too.
    Part.objects.filter(pk=part.pk).update(
        places=Greatest("places", state.places), unlisted=state.unlisted, scheduled=state.scheduled
    )
    if state.recruiting == Recruiting.UNKNOWN:
        raise unknown_status(batch.profile, state.status_text)
    if state.recruiting == Recruiting.OPEN:
        _update(part, posted=state.places, stopped=False)
        return
    if not part.opened:
        return
    taking = [*CLAIMED, Status.WORKING, Status.PARTLY_PAID, Status.OTHER]
    taking += [] if batch.profile.refills_rejected else [Status.REJECTED]
    free = state.places - state.unlisted - part.submissions.filter(status__in=taking).count()
    if state.recruiting == Recruiting.CLOSED and 0 < free <= _just_returned(batch, part):
        # It was full until those returns, so nobody has stopped it. `offer_places` opens it again.
        _update(part, opened=False)
    elif free > 0 or state.recruiting == Recruiting.PAUSED:
        # A researcher may have paused it on the provider's own site, so it is never reopened automatically.
        notice = (
            f"{batch.profile.label} has stopped offering this batch's free places, so it is paused here too. "
            "Resume it, and add a place if that alone does not reopen it."
        )
        with transaction.atomic():
            _update(part, opened=False)
            _pause(batch, notice)


def _just_returned(batch: Batch, part: Part) -> int:
    """Places that were handed in, and have been returned on request since the last turn."""
    returned = part.submissions.filter(ASKED_TO_RETURN, status=Status.RETURNED)
    return returned.filter(status_changed_at__gt=batch.checked_at or batch.created_at).count()


@transaction.atomic
def hold_what_is_needed(batch: Batch) -> None:
    lock_money(batch.pool.project_id)
    # Until the bill has told their cost, these hold a whole place each, or that money could be spent again.
    places = unbilled_part_payments(batch).count()
    for part in _with_counts(batch):
        # A place that was paid in part is used up.
        offered = part.places - part.partly_paid - (0 if batch.profile.refills_rejected else part.rejected)
        if part.stopped:
            offered = min(offered, part.claimed + max(part.working, part.unlisted))
        places += max(offered, part.claimed)
    batch.refresh_from_db(fields=["held"])
    note = "not used" if places < batch.held else f"that {batch.profile.label} reports"
    hold_places(batch, places, note)


def offer_places(batch: Batch, provider: Provider) -> None:
    """Publish what is missing. After one failure the rest would fail alike, so it ends there."""
    # A batch that was ordered ahead of its work would only have its workers turned away.
    if not (batch.parts.filter(attempted=True).exists() or batch.pool.tasks.filter(open=True).exists()):
        return
    extend_to_demand(batch)
    for part in batch.parts.order_by("pk"):
        if part.opened and part.posted >= part.places:
            continue
        # Publishing many parts takes a while, and a stop must not wait for it.
        if Batch.objects.select_related("pool").get(pk=batch.pk).wanted_state != Batch.State.OPEN:
            return
        _recover_id(part, provider)
        if not part.external_id:
            spec = _spec(batch, part, exclusion_list(batch, provider))
            # A repeat may find a part that was created with other limits.
            _update(
                part,
                attempted=True,
                visits_each=0 if part.attempted else spec.admission.visits_each,
                at_once=spec.admission.at_once,
            )
            _keep_id(part, provider.create(spec))
        _update(part, opened=False)
        provider.raise_places(part.external_id, part.places)
        provider.open(part.external_id)
        _update(part, opened=True, posted=part.places)


def limit_admission(batch: Batch, provider: Provider) -> None:
    if not isinstance(provider, AdmissionLimits) or batch.wanted_state == Batch.State.CLOSED:
        return
    wanted = admission_for(batch)
    for part in batch.parts.exclude(external_id=""):
        if Admission(part.visits_each, part.at_once) != wanted:
            _update(part, visits_each=0)
            provider.set_admission(part.external_id, wanted)
            _update(part, visits_each=wanted.visits_each, at_once=wanted.at_once)


def _recover_id(part: Part, provider: Provider) -> None:
    if part.attempted and not part.external_id and (found := provider.find(part.key)):
        _keep_id(part, found)


def _keep_id(part: Part, external_id: str) -> None:
    """If two processes each made a draft, only the first that is recorded is ever opened."""
    if not Part.objects.filter(pk=part.pk, external_id__in=["", external_id]).update(external_id=external_id):
        raise ProviderError("Another process is publishing this batch.", retryable=True)
    part.external_id = external_id


def _spec(batch: Batch, part: Part, excluded: str) -> PartSpec:
    return PartSpec(
        key=part.key,
        title=batch.title,
        description=batch.description,
        url=part.entry_url,
        reward=batch.reward,
        places=part.places,
        minutes=batch.minutes,
        minutes_allowed=batch.minutes_allowed,
        code=batch.code,
        exclusion_list=excluded,
        requirements=Requirements(**batch.requirements),
        admission=admission_for(batch),
        exit_codes=batch.exit_codes,
    )


def _update(part: Part, **fields: object) -> None:
    for name, value in fields.items():
        setattr(part, name, value)
    part.save(update_fields=fields)
