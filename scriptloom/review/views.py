from django.http import HttpResponse
from django.shortcuts import render

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role
from scriptloom.review.waiting_work import work_for


@requires(Role.REVIEWER)
def waiting(request: MemberRequest, project: Project) -> HttpResponse:
    work = work_for(request.membership)
    context = {
        "section": "review",
        "waiting": [each for each in work if each.to_review or each.to_adjudicate],
        "finished": [each for each in work if each.done and not (each.to_review or each.to_adjudicate)],
    }
    return render(request, "review/waiting_work.html", context)
