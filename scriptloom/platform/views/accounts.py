from typing import cast

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scriptloom.platform.accounts import user_of_link
from scriptloom.platform.forms import password_form


def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    user = user_of_link(token)
    if user is None:
        messages.error(request, "That sign-in link has expired. Use your password, or restart the site.")
        return redirect("platform:sign_in")
    login(request, user)
    memberships = list(user.memberships.select_related("project")[:2])
    return redirect(memberships[0].project if len(memberships) == 1 else "dashboard:home")


@login_required
def account(request: HttpRequest) -> HttpResponse:
    form = password_form(cast(User, request.user), request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is saved.")
        return redirect("platform:account")
    return render(request, "platform/account.html", {"form": form})
