"""A project's members and invitations."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.forms import InvitationForm
from scriptloom.platform.members import change_role, invite, open_invitations, remove_member
from scriptloom.platform.models import Project, Role
from scriptloom.platform.secret_messages import show_secret


@never_cache
@requires(Role.RESEARCHER)
def members(request: MemberRequest, project: Project) -> HttpResponse:
    role = request.GET.get("role")
    context = {
        "section": "settings",
        "members": project.memberships.select_related("user").order_by("role", "user__username"),
        "invitations": open_invitations().filter(project=project).order_by("-pk"),
        "roles": Role.choices,
        "form": InvitationForm(initial={"role": role} if role in Role.values else None),
    }
    return render(request, "platform/members.html", context)


@require_POST
@requires(Role.OWNER)
def invite_member(request: MemberRequest, project: Project) -> HttpResponse:
    form = InvitationForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Choose a role, and keep the note to 100 characters.")
        return redirect("platform:members", project.pk)
    role = Role(form.cleaned_data["role"])
    link = invite(project, request.user, role, form.cleaned_data["note"])
    advice = "Send this link to one person. It works once, within a week, and is not shown again."
    show_secret(request, advice, link)
    # The next invitation is likely to be for the same role.
    return redirect(reverse("platform:members", args=[project.pk], query={"role": role}))


@require_POST
@requires(Role.OWNER)
def withdraw(request: MemberRequest, project: Project, invitation_id: int) -> HttpResponse:
    get_object_or_404(project.invitations, pk=invitation_id).delete()
    messages.success(request, "That link no longer works.")
    return redirect("platform:members", project.pk)


@require_POST
@requires(Role.OWNER)
def change(request: MemberRequest, project: Project, membership_id: int) -> HttpResponse:
    membership = get_object_or_404(project.memberships, pk=membership_id)
    if request.POST.get("role") not in Role.values:
        raise BadRequest
    try:
        change_role(membership, Role(request.POST["role"]))
        messages.success(request, f"The role of {membership.user.username} is now {membership.role}.")
    except RefusedError as error:
        messages.error(request, str(error))
    if membership.user == request.user and not membership.is_researcher:
        return redirect(project)
    return redirect("platform:members", project.pk)


@require_POST
@requires(Role.OWNER)
def remove(request: MemberRequest, project: Project, membership_id: int) -> HttpResponse:
    membership = get_object_or_404(project.memberships, pk=membership_id)
    try:
        remove_member(membership)
    except RefusedError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{membership.user.username} is no longer a member of “{project.name}”.")
        if membership.user == request.user:
            return redirect(settings.LOGIN_REDIRECT_URL)
    return redirect("platform:members", project.pk)
