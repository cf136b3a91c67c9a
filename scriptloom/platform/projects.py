"""Making projects."""

from django.contrib.auth.models import User
from django.db import transaction

from scriptloom.platform.models import Membership, Project, Role


@transaction.atomic
def create_project(owner: User, name: str, *, rehearsal: bool = False, demo: bool = False) -> Project:
    project = Project.objects.create(name=name, rehearsal=rehearsal, demo=demo)
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    return project
