"""Confirming the check questions by which a study grades its workers."""

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scriptloom.annotation.alignment.checks import checks_of, checks_wanted, confirm_check, withdraw_check
from scriptloom.annotation.figures.checks import check_status
from scriptloom.annotation.models import Question, Track
from scriptloom.annotation.views.study_pages import ROWS_ON_A_PAGE, job_trouble, study_or_404
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role
from scriptloom.platform.pagination import requested_page

Origin = Question.CheckOrigin


@requires(Role.RESEARCHER)
def checks(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    """The next proposed check, or the one that `?case=` names. With none left, the checks in use."""
    study = study_or_404(project, study_id)
    # Read before the cases. A round that opened in between would else leave a page that has no case
    # and no longer waits for one.
    unopened = list(study.tracks.filter(round=0).values_list("state", flat=True))
    questions = checks_of(study).select_related("source_esd", "target_esd", "scenario")
    for_a_person = [Origin.PROPOSED, Origin.CONFIRMED, Origin.REFUSED]
    stable = questions.filter(state=Question.State.CHECK, check_origin__in=for_a_person).order_by("pk")
    status = check_status(study)
    waiting = [case for case in stable if case.check_origin == Origin.PROPOSED][: status.to_confirm]
    cases = [case for case in stable if case.check_origin != Origin.PROPOSED or case in waiting]
    asked_for = [case for case in cases if str(case.pk) == request.GET.get("case")]
    context: dict[str, object] = {"section": "studies", "study": study, "case_count": len(cases)}
    if case := next(iter(asked_for + waiting), None):
        at = cases.index(case)
        context |= {"case": case, "number": at + 1, "previous": cases[at - 1] if at else None}
        return render(request, "annotation/study/confirm_check.html", context | {"match": int(case.expected)})

    graded = questions.filter(task__grades=True).annotate(
        passed=Count("answers", filter=Q(answers__correct=True)),
        failed=Count("answers", filter=Q(answers__correct=False)),
    )
    page = requested_page(request, graded.order_by("-failed", "pk"), ROWS_ON_A_PAGE)
    context |= {
        "page": page,
        "checks": status,
        "rows": [(check, check.target_esd.text_of(int(check.expected))) for check in page],
        "previous": cases[-1] if cases else None,
        "preparing": unopened.count(Track.State.CLUSTERING)
        if page.paginator.count < checks_wanted(study)
        else 0,
        "awaits_esds": Track.State.WAITING in unopened,
        "job_trouble": job_trouble(project),
    }
    return render(request, "annotation/study/checks.html", context)


@require_POST
@requires(Role.RESEARCHER)
def decide_check(request: MemberRequest, project: Project, study_id: int, question_id: int) -> HttpResponse:
    study = study_or_404(project, study_id)
    question = get_object_or_404(checks_of(study), pk=question_id)
    match request.POST.get("action"):
        case "confirm":
            confirm_check(question)
        case "withdraw":
            withdraw_check(question)
    return redirect("annotation:checks", project.pk, study.pk)
