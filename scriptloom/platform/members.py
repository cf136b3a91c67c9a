"""Inviting people to a project, changing their roles and removing them."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Invitation, Membership, Project, Role, digest_of

INVITATION_LIFETIME = timedelta(days=7)


def invite(project: Project, inviter: User, role: Role, note: str = "") -> str:
    """The link for one person. Only its digest is stored, so it can be shown just this once."""
    token, now = secrets.token_urlsafe(24), timezone.now()
    project.invitations.filter(expires_at__lte=now).delete()
    project.invitations.create(
        role=role, note=note, inviter=inviter, digest=digest_of(token), expires_at=now + INVITATION_LIFETIME
    )
    return settings.SITE_URL + reverse("platform:join", args=[token])


def open_invitations() -> QuerySet[Invitation]:
    valid = Invitation.objects.filter(
        expires_at__gt=timezone.now(),
        inviter__is_active=True,
        project__memberships__user=F("inviter"),
        project__memberships__role=Role.OWNER,
    )
    return valid.select_related("project", "inviter")


def find_invitation(token: str) -> Invitation | None:
    return open_invitations().filter(digest=digest_of(token)).first()


def accept_invitation(invitation: Invitation, user: User) -> None:
    """A newcomer's unsaved account is stored only if they get in."""
    try:
        with transaction.atomic():
            deleted, _ = open_invitations().filter(pk=invitation.pk).delete()
            if not deleted:
                raise RefusedError("This invitation has just been used or withdrawn. Ask for a new one.")
            if user.pk is None:
                user.save()
            Membership.objects.create(project=invitation.project, user=user, role=invitation.role)
    except IntegrityError:
        raise RefusedError(f"There is already a member or an account named {user.username}.") from None


@transaction.atomic
def change_role(membership: Membership, role: Role) -> None:
    if role != Role.OWNER:
        _give_up_ownership(membership)
    Membership.objects.filter(pk=membership.pk).update(role=role)
    membership.role = role


@transaction.atomic
def remove_member(membership: Membership) -> None:
    """Their reviews and corrections stay, under their name."""
    _give_up_ownership(membership)
    membership.delete()


def require_another_owner(membership: Membership) -> None:
    """Call it in a transaction. It locks the project, so that two owners cannot both step down."""
    project = Project.objects.select_for_update(no_key=True).get(pk=membership.project_id)
    owners = project.memberships.filter(role=Role.OWNER)
    others = owners.filter(user__is_active=True).exclude(pk=membership.pk)
    if owners.filter(pk=membership.pk).exists() and not others.exists():
        raise RefusedError("A project needs an owner. Make someone else an owner first.")


def _give_up_ownership(membership: Membership) -> None:
    require_another_owner(membership)
    # A former owner could otherwise accept one of their own unused invitations, and be an owner again.
    Invitation.objects.filter(project=membership.project_id, inviter=membership.user_id).delete()
