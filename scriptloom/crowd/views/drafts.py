"""Receiving the drafts that `static/js/drafts.js` saves."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse

from scriptloom.crowd.drafts import keep_draft
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.views.access import work_page
from scriptloom.platform.errors import RefusedError

# The page counts revisions in a JavaScript number, which is exact up to this many digits.
_MAX_REVISION_DIGITS = 15


@work_page
def autosave(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    keep_posted_draft(request, assignment)
    return HttpResponse(status=204)


def keep_posted_draft(request: HttpRequest, assignment: Assignment) -> bool:
    """Say whether it is the latest draft of its form."""
    name, revision = request.POST.get("autosave", ""), request.POST.get("revision", "0")
    if not (name and revision.isdecimal() and len(revision) <= _MAX_REVISION_DIGITS):
        raise BadRequest("A draft needs a name and a revision number.")
    fields = {
        field: values for field, values in request.POST.lists() if field not in ("autosave", "revision")
    }
    try:
        return keep_draft(assignment, name, int(revision), fields)
    except RefusedError as error:
        raise BadRequest(str(error)) from error
