"""Who may see a project's pages, and who may act."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Membership, Role
from scriptloom.platform.project_lock import join_project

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
            join_project(request, project_id)
            return view(request, request.membership.project, **arguments)

        return login_required(guarded)

    return decorate


def superuser_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied("This is for the site's administrator.")
        return view(request, **arguments)

    return login_required(guarded)


def require_role(project_id: int, user: User, role: Role) -> None:
    """For services: the role as it is now, which may not be the one that the user had when they began."""
    membership = Membership.objects.filter(project=project_id, user=user, user__is_active=True).first()
    if membership is None or not membership.has_role(role):
        raise RefusedError(f"Only the project's {role.label.lower()}s can do that, and you are not one now.")


def is_superuser(user_id: int) -> bool:
    return User.objects.filter(pk=user_id, is_superuser=True, is_active=True).exists()


def project_context(request: HttpRequest) -> dict[str, object]:
    membership = getattr(request, "membership", None)
    return {"membership": membership, "project": membership.project} if membership else {}
