"""Following an invitation."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from scriptloom.platform.errors import RefusedError
from scriptloom.platform.members import accept_invitation, find_invitation
from scriptloom.platform.project_lock import join_project
from scriptloom.platform.views.refused_forms import back_to_form, is_browser, typed_before


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = find_invitation(token)
    if invitation is None and request.method == "POST" and is_browser(request):
        return redirect(request.path)
    if invitation is None:
        return render(request, "platform/join.html", status=404)
    join_project(request, invitation.project_id)
    user = request.user if isinstance(request.user, User) else None
    if user and user.memberships.filter(project=invitation.project).exists():
        messages.info(request, "You are a member already. The invitation still works for someone else.")
        return redirect(invitation.project)
    posted = request.method == "POST"
    form: UserCreationForm[User] = UserCreationForm(
        request.POST if posted and not user else None, initial=typed_before(request)
    )
    if posted and (user or form.is_valid()):
        member = user or form.save(commit=False)
        try:
            accept_invitation(invitation, member)
        except RefusedError as error:
            messages.error(request, str(error))
        else:
            login(request, member)
            messages.success(request, f"Welcome to “{invitation.project.name}”.")
            return redirect(invitation.project)
    if posted and is_browser(request):
        return back_to_form(request, form, request.path)
    return render(request, "platform/join.html", {"invitation": invitation, "form": form})
