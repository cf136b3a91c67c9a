"""Who may see a project's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from scriptloom.platform.models import Membership, Role

View = Callable[..., HttpResponseBase]


class MemberRequest(HttpRequest):
    """A request that `requires` has let through."""

    user: User
    membership: Membership


def requires(role: Role) -> Callable[[View], View]:
    """Turn the URL's `project_id` into the view's `project`, for members with at least this role.

    To anyone else the project does not exist. Views fetch every other row through the project.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: MemberRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
            memberships = Membership.objects.select_related("project")
            request.membership = get_object_or_404(memberships, project_id=project_id, user=request.user)
            if not request.membership.has_role(role):
                raise PermissionDenied(f"This is for the project's {role.label.lower()}s.")
            return view(request, request.membership.project, **arguments)

        return login_required(guarded)

    return decorate


def project_context(request: HttpRequest) -> dict[str, object]:
    membership = getattr(request, "membership", None)
    return {"membership": membership, "project": membership.project} if membership else {}
