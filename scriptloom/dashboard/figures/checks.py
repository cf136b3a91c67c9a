"""How many check questions a researcher still has to confirm."""

from django.db.models import Count, Q, QuerySet

from scriptloom.annotation.alignment.checks import CHECKS_TO_START
from scriptloom.annotation.models import Question


def checks_to_confirm(questions: QuerySet[Question]) -> dict[int, int]:
    """By study. A dozen in use is enough, however many scenarios have proposed one."""
    checks = questions.exclude(check_origin="").values_list("track__study")
    counts = checks.annotate(
        proposed=Count("pk", filter=Q(check_origin=Question.CheckOrigin.PROPOSED)),
        in_use=Count("pk", filter=Q(task__grades=True)),
    )
    wanted = {study: min(proposed, CHECKS_TO_START - in_use) for study, proposed, in_use in counts}
    return {study: count for study, count in wanted.items() if count > 0}
