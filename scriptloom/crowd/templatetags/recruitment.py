"""The pieces of recruiting that other pages show."""

from django import template
from django.template import Context
from django.utils.html import linebreaks, urlize
from django.utils.safestring import mark_safe

from scriptloom.crowd.consent import has_default_text
from scriptloom.crowd.link_problems import link_problems
from scriptloom.crowd.models import Assignment, Batch, Erasure, Pool, Worker
from scriptloom.crowd.models.submissions import CLAIMED, LAPSED
from scriptloom.crowd.models.workers import LINK
from scriptloom.crowd.payments import arrivals
from scriptloom.crowd.payments.batch_counts import paid_batches
from scriptloom.crowd.payments.erasure import why_id_is_needed
from scriptloom.crowd.pools import is_finished
from scriptloom.crowd.providers.base import ProviderError
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.providers.values import HandOff, Status
from scriptloom.crowd.questionnaires import has_closing_pages_left
from scriptloom.platform.models import Project

register = template.Library()
register.filter(is_finished)
register.filter(has_closing_pages_left)


@register.filter
def with_links(text: str) -> str:
    """A researcher's paragraphs. Their links open a new tab, since the visit may be in a provider's frame."""
    linked = urlize(text, autoescape=True).replace("<a ", '<a target="_blank" ')
    return mark_safe(linebreaks(linked))


@register.inclusion_tag("crowd/money/panel.html", takes_context=True)
def recruiting_panel(context: Context, pool: Pool) -> dict[str, object]:
    return {
        "pool": pool,
        "project": context["project"],
        "membership": context["membership"],
        "link": pool.batches.filter(provider=LINK).first(),
        "link_problems": link_problems(context["project"]).filter(batch__pool=pool),
        "batches": paid_batches(pool.batches.all()),
    }


@register.inclusion_tag("crowd/default_consent.html")
def default_consent_warning(project: Project) -> dict[str, object]:
    return {"project": project, "warn": not project.rehearsal and has_default_text(project)}


@register.inclusion_tag("crowd/money/waiting_erasure.html")
def waiting_erasure(worker: Worker) -> dict[str, object]:
    waiting = Erasure.objects.filter(worker=worker).exists()
    return {"waiting": waiting, "reason": why_id_is_needed(worker) if waiting else ""}


@register.inclusion_tag("work/hand_off.html")
def hand_off(assignment: Assignment) -> dict[str, object]:
    try:
        way = arrivals.hand_off(assignment)
    except ProviderError:
        # The provider's settings have been taken away. The code still proves the work.
        way = HandOff(assignment.code)
    submission = getattr(assignment, "submission", None) if way.url else None
    # Only on the provider's own word: a place that we merely take to be over may still be handed in.
    reported = submission.status if submission and submission.status_text else None
    return {
        "hand_off": way,
        "label": assignment.batch.profile.label,
        "submission": submission,
        "confirmed": submission is not None and submission.status in CLAIMED,
        "over": reported in (*LAPSED, Status.REJECTED),
    }


@register.inclusion_tag("work/way_back.html")
def way_back(batch: Batch, way_out: str) -> dict[str, object]:
    """For someone who leaves without working. `way_out` is an `Exit`."""
    code, way = batch.exit_codes.get(way_out), None
    if code:
        try:
            way = get_provider(batch.provider).hand_off("", code)
        except ProviderError:
            way = HandOff(code)
    return {"way": way, "profile": batch.profile}
