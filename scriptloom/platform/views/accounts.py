"""Signing in, and a user's own account."""

from typing import cast

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from scriptloom.platform.accounts import sign_in_link, user_of_link
from scriptloom.platform.forms import ApiTokenForm, SignInForm, password_form
from scriptloom.platform.tokens import create_token

# In a sign-in link and then in the session: the next password is set without the old one.
_FORGOTTEN = "forgotten"


class SignIn(LoginView):
    template_name = "platform/sign_in.html"
    form_class = SignInForm

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        status = 429 if form.has_error(NON_FIELD_ERRORS, "limited") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    user = user_of_link(token)
    if user is None:
        messages.error(request, "That sign-in link has expired. Use your password, or get a new link.")
        return redirect("platform:sign_in")
    login(request, user)
    if _FORGOTTEN in request.GET:
        request.session[_FORGOTTEN] = True
        messages.info(request, "You are signed in. Please choose a new password.")
        return redirect("platform:account")
    memberships = list(user.memberships.select_related("project")[:2])
    if len(memberships) != 1:
        return redirect("dashboard:home")
    project = memberships[0].project
    # A visitor to the demo should see a script at once.
    example = project.scenarios.order_by("pk").first() if project.demo else None
    return redirect(example or project)


@require_POST
@login_required
def give_sign_in_link(request: HttpRequest, user_id: int) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied("This is for the site's administrator.")
    return show_sign_in_link(request, get_object_or_404(User, pk=user_id, is_active=True))


@never_cache
def show_sign_in_link(request: HttpRequest, person: User) -> HttpResponse:
    link = f"{sign_in_link(person)}?{_FORGOTTEN}=1"
    return render(request, "platform/sign_in_link.html", {"person": person, "link": link})


@login_required
def account(request: HttpRequest) -> HttpResponse:
    form = _password_form(request, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop(_FORGOTTEN, None)
        messages.success(request, "Your password is saved.")
        return redirect("platform:account")
    return _account_page(request, form=form)


@require_POST
@never_cache
@login_required
def make_token(request: HttpRequest) -> HttpResponse:
    form = ApiTokenForm(request.POST)
    if not form.is_valid():
        return _account_page(request, token_form=form)
    return _account_page(request, new_token=create_token(cast(User, request.user), form.cleaned_data["name"]))


@require_POST
@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(cast(User, request.user).api_tokens, pk=token_id)
    token.delete()
    messages.success(request, f"The token “{token.name}” no longer works.")
    return redirect("platform:account")


def _password_form(request: HttpRequest, data: QueryDict | None) -> "SetPasswordForm[User]":
    return password_form(cast(User, request.user), data, forgotten=_FORGOTTEN in request.session)


def _account_page(request: HttpRequest, **shown: object) -> HttpResponse:
    context = {
        "form": _password_form(request, None),
        "token_form": ApiTokenForm(),
        "tokens": cast(User, request.user).api_tokens.order_by("-pk"),
    }
    return render(request, "platform/account.html", context | shown)
