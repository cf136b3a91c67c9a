"""Visits by an open link, whose workers are paid outside Scriptloom by their completion codes."""

import re
from collections import Counter
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from scriptloom.crowd.models import Assignment
from scriptloom.crowd.models.workers import LINK
from scriptloom.crowd.visits import EARNED
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

MOST_CODES = 500


@dataclass(frozen=True, slots=True)
class CodeCheck:
    visits: QuerySet[Assignment]
    unknown: list[str]
    # Handed in more than once, so perhaps passed from one person to another.
    repeated: list[str]


def link_visits(project: Project) -> QuerySet[Assignment]:
    """Those that have ended with a claim to pay, also where the worker was cut off and never saw the code."""
    visits = Assignment.objects.filter(EARNED, pool__project=project, batch__provider=LINK)
    return visits.select_related("pool", "worker").order_by("-pk")


def check_codes(project: Project, text: str) -> CodeCheck:
    """Case, and whatever stands between the codes, does not matter."""
    codes = Counter(re.findall(r"\w+", text.upper()))
    if len(codes) > MOST_CODES:
        raise RefusedError(f"Check at most {MOST_CODES} codes at a time.")
    visits = link_visits(project).filter(code__in=codes)
    known = set(visits.values_list("code", flat=True))
    return CodeCheck(
        visits,
        unknown=[code for code in codes if code not in known],
        repeated=[code for code, count in codes.items() if count > 1 and code in known],
    )


def mark_paid(visits: QuerySet[Assignment], *, paid: bool) -> int:
    """Count those whose mark changed."""
    return visits.filter(paid_at__isnull=paid).update(paid_at=timezone.now() if paid else None)
