"""Who is calling, and which projects they may read."""

from typing import Annotated

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field
from ninja.errors import HttpError
from ninja.security import HttpBearer

from scriptloom.platform.api_tokens import user_of_token
from scriptloom.platform.bad_input import LARGEST_ID
from scriptloom.platform.models import Project
from scriptloom.platform.project_lock import join_project

Id = Annotated[int, Field(ge=0, le=LARGEST_ID)]


class ApiRequest(HttpRequest):
    auth: User


class TokenAuth(HttpBearer):
    """The API ignores session cookies, so it needs no CSRF check."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return user_of_token(token)


def project_for_researcher(request: ApiRequest, project_id: int) -> Project:
    """The project, for its researchers and owners. Routes fetch every other row through it."""
    membership = get_object_or_404(request.auth.memberships.select_related("project"), project_id=project_id)
    if not membership.is_researcher:
        raise HttpError(403, "This is for the project's researchers.")
    join_project(request, project_id)
    return membership.project
