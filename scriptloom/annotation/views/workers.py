"""The project's workers, and one worker's page."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scriptloom.annotation.alignment.statistics import crowd_figures
from scriptloom.annotation.collection.flags import flagged_esds
from scriptloom.annotation.figures.workers import ORDERS, answers_of, figures_of, find_workers, worker_rows
from scriptloom.annotation.models import Answer, Question, Study
from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Worker
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from scriptloom.engine.scripts.answers.agreement import meaning
from scriptloom.engine.scripts.answers.choices import named_step
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.platform.pagination import requested_page

ROWS_ON_A_PAGE = 25
LATEST_SHOWN = 10


@requires(Role.RESEARCHER)
def workers(request: MemberRequest, project: Project) -> HttpResponse:
    studies = list(Study.objects.filter(pool__project=project).select_related("pool").order_by("-pk"))
    study = next((study for study in studies if str(study.pk) == request.GET.get("study")), None)
    order = next((name for name in ORDERS if name == request.GET.get("order")), "answers")
    answers = answers_of(project, study)
    crowd = crowd_figures(answers)
    everyone = project.workers.filter(pk__in=answers.values("worker")) if study else project.workers.all()
    excluded = everyone.exclude(exclusion="")
    rows = worker_rows(excluded if request.GET.get("excluded") else everyone, crowd.workers, order)
    page = requested_page(request, rows, ROWS_ON_A_PAGE)
    shown = Worker.objects.in_bulk([row.worker_id for row in page])
    context = {
        "section": "workers",
        "studies": studies,
        "study": study,
        "order": order,
        "page": page,
        "rows": [(shown[row.worker_id], row) for row in page],
        "worker_count": everyone.count(),
        "excluded_count": excluded.count(),
        "answer_count": sum(figures.answers for figures in crowd.workers.values()),
        "alpha": crowd.alpha,
        "crowd": crowd,
        "flagged": flagged_esds(project).count(),
    }
    return render(request, "annotation/workers.html", context)


@require_POST
@requires(Role.RESEARCHER)
def find(request: MemberRequest, project: Project) -> HttpResponse:
    """A POST, so that a worker's id at a provider appears in no address and no log."""
    found = list(find_workers(project, request.POST.get("name", "")).order_by("pk"))
    if not found:
        messages.warning(request, "No worker in this project has that pseudonym or id.")
        return redirect("annotation:workers", project.pk)
    if others := ", ".join(worker.pseudonym for worker in found[1:]):
        messages.info(request, f"The same id also came by another route, as {others}.")
    return redirect("annotation:worker", project.pk, found[0].pk)


@requires(Role.RESEARCHER)
def worker(request: MemberRequest, project: Project, worker_id: int) -> HttpResponse:
    found = get_object_or_404(project.workers, pk=worker_id)
    answers = found.answers.select_related(
        "question__source_esd", "question__target_esd", "question__scenario"
    )
    page = requested_page(request, answers.order_by("-pk"), ROWS_ON_A_PAGE)
    context = {
        "section": "workers",
        "worker": found,
        "figures": figures_of(found),
        "page": page,
        "answers": [(answer, _chosen_text(answer), _outcome(answer)) for answer in page],
        "other_replies": {kind.label: kind.latest_replies(found) for kind in KINDS.values()},
        "visits": found.assignments.select_related("pool").order_by("-pk")[:LATEST_SHOWN],
        "esds": found.esds.select_related("scenario").order_by("-pk")[:LATEST_SHOWN],
        "flagged": flagged_esds(project).filter(author=found).count(),
        "esd_count": found.esds.count(),
    }
    return render(request, "annotation/worker.html", context)


def _chosen_text(answer: Answer) -> str | None:
    step = named_step(answer.choice)
    return None if step is None else answer.question.target_esd.text_of(step)


def _outcome(answer: Answer) -> tuple[str, str]:
    """The words for an answer's badge, and its tone."""
    if answer.correct is not None:
        return ("Passed a check", "good") if answer.correct else ("Failed a check", "bad")
    if answer.state != Answer.State.COUNTED:
        return answer.state.capitalize(), ""
    if settled := answer.question.verdict or answer.question.accepted:
        return ("Agreed", "good") if meaning(answer.choice) == meaning(settled) else ("Outvoted", "warn")
    return "Counted" if answer.question.state == Question.State.ANSWERED else "Not settled", ""


@require_POST
@requires(Role.RESEARCHER)
def exclude(request: MemberRequest, project: Project, worker_id: int) -> HttpResponse:
    exclude_worker(get_object_or_404(project.workers, pk=worker_id), Worker.Exclusion.RESEARCHER)
    return redirect("annotation:worker", project.pk, worker_id)


@require_POST
@requires(Role.RESEARCHER)
def readmit(request: MemberRequest, project: Project, worker_id: int) -> HttpResponse:
    try:
        readmit_worker(get_object_or_404(project.workers, pk=worker_id))
        messages.success(
            request, "They can work again. Their votes are back wherever the slot was still free."
        )
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect("annotation:worker", project.pk, worker_id)
