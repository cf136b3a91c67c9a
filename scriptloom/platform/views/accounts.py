"""Signing in, and a user's own account."""

from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from scriptloom.platform.access import superuser_only
from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.forms import ApiTokenForm, SignInForm, password_form
from scriptloom.platform.secret_messages import show_secret
from scriptloom.platform.sign_in_links import read_link, sign_in_link, use_link
from scriptloom.platform.views.refused_forms import back_to_form, is_browser, typed_before

# In the session: the next password is set without the old one.
_RESETTING = "resetting_password"


class SignIn(LoginView):
    template_name = "platform/sign_in.html"
    form_class = SignInForm

    def get_initial(self) -> dict[str, str]:
        return typed_before(self.request)

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        if is_browser(self.request):
            query = {"next": wanted} if (wanted := self.get_redirect_url()) else None
            return back_to_form(self.request, form, reverse("platform:sign_in", query=query))
        status = 429 if form.has_error(NON_FIELD_ERRORS, "limited") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


@never_cache
def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only the button uses the link up, since mail scanners open links and run their scripts."""
    link = read_link(token)
    if link and request.method != "POST":
        return render(request, "platform/use_sign_in_link.html", {"link": link})
    if link is None or not use_link(link):
        spent = "That sign-in link has been used, or has expired."
        if request.user.is_authenticated:
            messages.info(request, f"{spent} You are still signed in as {request.user}.")
            return redirect(
                "platform:account" if _RESETTING in request.session else settings.LOGIN_REDIRECT_URL
            )
        messages.error(request, f"{spent} Use your password, or get a new link.")
        return redirect("platform:sign_in")
    login(request, link.user)
    if link.resets_password:
        request.session[_RESETTING] = True
        messages.info(request, "You are signed in. Please choose a new password.")
        return redirect("platform:account")
    memberships = list(link.user.memberships.select_related("project")[:2])
    if len(memberships) != 1:
        return redirect(settings.LOGIN_REDIRECT_URL)
    project = memberships[0].project
    # A visitor to the demo should see a script at once.
    example = project.scenarios.order_by("pk").first() if project.demo else None
    return redirect(example or project)


@require_POST
@superuser_only
def give_sign_in_link(request: HttpRequest, user_id: int) -> HttpResponse:
    return show_sign_in_link(request, get_object_or_404(User, pk=user_id, is_active=True))


def show_sign_in_link(request: HttpRequest, person: User) -> HttpResponse:
    advice = f"Send this link to {person} and nobody else. It is not shown again."
    show_secret(request, advice, sign_in_link(person, reset_by=cast(User, request.user)))
    return redirect("platform:sign_in_link_given", person.pk)


@never_cache
@superuser_only
def sign_in_link_given(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id, is_active=True)
    return render(request, "platform/sign_in_link.html", {"person": person})


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = password_form(user, request.POST or None, forgotten=_RESETTING in request.session)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop(_RESETTING, None)
        messages.success(request, "Your password is saved.")
        return redirect("platform:account")
    context = {"form": form, "token_form": ApiTokenForm(), "tokens": user.api_tokens.order_by("-pk")}
    return render(request, "platform/account.html", context)


@require_POST
@login_required
def make_token(request: HttpRequest) -> HttpResponse:
    form = ApiTokenForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Say what the token is for, in at most 100 characters.")
    else:
        token = create_token(cast(User, request.user), form.cleaned_data["name"])
        show_secret(request, "Copy your token now. It is not shown again.", token)
    return redirect("platform:account")


@require_POST
@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(cast(User, request.user).api_tokens, pk=token_id)
    token.delete()
    messages.success(request, f"The token “{token.name}” no longer works.")
    return redirect("platform:account")
