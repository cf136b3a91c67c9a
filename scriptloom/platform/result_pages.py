"""Post/Redirect/Get for every form whose answer is a page: a quote, a preview, a refusal.

A browser that stays on the answer to a POST has to send the form again for a reload, or for Back. So the
page is stored, and the browser is sent to fetch it. Views need not know: they render as usual.
"""

import secrets
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.http import escape_leading_slashes

from scriptloom.platform.models import Membership, ResultPage
from scriptloom.platform.secret_messages import shows_secret

PARAMETER = "result"
# How long the page can be shown again. A form on it stays valid after that.
KEPT_FOR = timedelta(hours=1)

View = Callable[[HttpRequest], HttpResponse]


def redirect_after_post(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        key = _take_key(request)
        # Browsers name HTML when they navigate. Programs, and the pages' own scripts, do not.
        if "text/html" not in request.headers.get("Accept", ""):
            return get_response(request)
        if key and request.method == "GET" and request.user.is_authenticated:
            return _stored(request, key) or _live_page(request, get_response)
        response = get_response(request)
        if request.method == "POST" and _is_page(response) and _is_for_a_member(request):
            if not shows_secret(request):
                return _store(request, response)
            add_never_cache_headers(response)
        return response

    return middleware


def drop_old_pages() -> None:
    ResultPage.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _take_key(request: HttpRequest) -> str:
    """Remove the stored page's key from the query, so that links built from the query do not carry it."""
    if PARAMETER not in request.GET:
        return ""
    query = request.GET.copy()
    key = query.pop(PARAMETER)[-1]
    request.GET, request.META["QUERY_STRING"] = query, query.urlencode()  # type: ignore[assignment]
    return key


def _is_page(response: HttpResponse) -> bool:
    # After a server error the database may be in no state to store anything.
    shown = response.status_code == HTTPStatus.OK or HTTPStatus.BAD_REQUEST <= response.status_code < 500
    is_html = response.get("Content-Type", "").startswith("text/html")
    return shown and is_html and not response.streaming and "Content-Disposition" not in response


def _is_for_a_member(request: HttpRequest) -> bool:
    # Workers' pages and the API go by a token and not by the session, which is why they need no CSRF check.
    by_token = request.resolver_match and getattr(request.resolver_match.func, "csrf_exempt", False)
    return not by_token and request.user.is_authenticated


def _store(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    membership = getattr(request, "membership", None)
    page = ResultPage.objects.create(
        key=secrets.token_urlsafe(12),
        session_id=str(request.session.session_key),
        project_id=membership.project_id if membership else None,
        role=membership.role if membership else "",
        status=response.status_code,
        headers=dict(response.headers),
        content=response.content,
    )
    query = request.GET.copy()
    query[PARAMETER] = page.key
    # The path stays, because the page's forms are sent to it.
    path = escape_leading_slashes(request.get_full_path().partition("?")[0])
    answer = HttpResponseRedirect(f"{path}?{query.urlencode()}", status=HTTPStatus.SEE_OTHER)
    answer.cookies = response.cookies
    return answer


def _stored(request: HttpRequest, key: str) -> HttpResponse | None:
    pages = ResultPage.objects.filter(created_at__gte=timezone.now() - KEPT_FOR)
    page = pages.filter(key=key, session=request.session.session_key).first()
    if page is None:
        return None
    same_role = Membership.objects.filter(project=page.project_id, user=request.user.pk, role=page.role)
    if page.role and not same_role.exists():
        return None
    return HttpResponse(bytes(page.content), status=page.status, headers=page.headers)


def _live_page(request: HttpRequest, get_response: View) -> HttpResponse:
    messages.info(request, "The answer to that form is no longer kept. Nothing was sent again.")
    response = get_response(request)
    if response.status_code != HTTPStatus.METHOD_NOT_ALLOWED:
        return response
    # This address accepts only POST, so there is no page to show at it.
    project_id = request.resolver_match.kwargs.get("project_id") if request.resolver_match else None
    return (
        redirect(settings.PROJECT_ROUTE, project_id) if project_id else redirect(settings.LOGIN_REDIRECT_URL)
    )
