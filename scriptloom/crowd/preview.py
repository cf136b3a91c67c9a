"""The pages of a visit, for a worker and an assignment that are never stored."""

from dataclasses import dataclass, field
from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.consent import current_text
from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Assignment, Batch, Consent, Pool, Worker
from scriptloom.crowd.models.workers import LINK
from scriptloom.crowd.questionnaires import MAX_LINE_LENGTH, current_questionnaire, debrief_of

TOKEN = "preview"


@dataclass(frozen=True, slots=True)
class PreviewPage:
    title: str
    template: str
    assignment: Assignment
    context: dict[str, object] = field(default_factory=dict)
    # The route by which a link or a button of another page leads here.
    route: str = ""

    @property
    def address(self) -> str:
        return reverse(self.route, args=[TOKEN]) if self.route else ""


def preview_pages(pool: Pool) -> list[PreviewPage]:
    """In a worker's order, and then those off the main path. The pay is that of the latest paid batch."""
    kind, text = KINDS[pool.kind], current_text(pool.project)
    reward = pool.batches.order_by("pk").values_list("reward", flat=True).last()
    consent = Consent(text=text)
    arriving, working = _visit(pool, reward or 0), _visit(pool, reward or 0, consent_id=1)
    finished = _visit(
        pool, reward or 0, consent_id=1, done=pool.assignment_size, state=Assignment.State.FINISHED
    )
    count = len(kind.practice)
    pages = [
        PreviewPage("Consent", "work/consent.html", arriving, {"text": text}, "crowd:consent"),
        PreviewPage("Instructions", "work/instructions.html", working, {"exercises": count}, "crowd:visit"),
    ]
    for number, exercise in enumerate(kind.practice, start=1):
        practice = {"exercise": exercise, "number": number, "exercises": count}
        pages.append(PreviewPage(f"Practice {number}", "work/practice.html", working, practice))
    tasks = [
        PreviewPage("The work", page.template, working, {**page.context}) for page in kind.sample_pages(pool)
    ]
    pages += tasks or [PreviewPage("The work", "work/no_sample.html", working)]
    if (asked := current_questionnaire(pool.project)) and asked.questions:
        form = {"asked": asked, "longest": MAX_LINE_LENGTH}
        pages.append(PreviewPage("Questionnaire", "work/questionnaire.html", finished, form))
    if debrief := debrief_of(pool.project):
        pages.append(
            PreviewPage("Debrief", "work/debrief.html", finished, {"debrief": debrief}, "crowd:debrief")
        )
    copy = {
        "text": text,
        "given": consent,
        "link": settings.SITE_URL + reverse("crowd:withdraw", args=[TOKEN]),
        "is_recent": True,
    }
    return [
        *pages,
        PreviewPage("The end", "work/finished.html", finished, {"debrief": debrief}),
        PreviewPage(
            "Their copy of the consent", "work/consent_copy.html", finished, copy, "crowd:consent_copy"
        ),
        PreviewPage(
            "If they withdraw", "work/withdraw.html", finished, {"is_recent": True}, "crowd:withdraw"
        ),
        PreviewPage(
            "If they decline", "work/ended.html", arriving, {"way_in": pages[0].address}, "crowd:decline"
        ),
    ]


def _visit(pool: Pool, reward: int, **fields: object) -> Assignment:
    return Assignment(
        pool=pool,
        batch=Batch(pool=pool, provider=LINK, reward=reward, code="PREVIEW"),
        worker=Worker(project=pool.project, provider=LINK, pseudonym="worker-preview"),
        token=TOKEN,
        code="PREVIEW",
        size=pool.assignment_size,
        deadline=timezone.now() + timedelta(seconds=pool.assignment_seconds + 1),
        **fields,
    )
