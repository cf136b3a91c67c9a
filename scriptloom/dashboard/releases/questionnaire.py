"""What a release may say of the questionnaire: counts, of those whose consent allows it."""

from collections.abc import Collection
from typing import Any

from scriptloom.crowd.participants import questionnaire_summary
from scriptloom.platform.models import Project

# A smaller group could be recognised.
SMALLEST_GROUP = 5


def published_answers(
    project: Project, pseudonyms: Collection[str], allowing: Collection[int]
) -> list[tuple[str, str]]:
    """Each question, with its summary in words. Free text and what a provider knows are never in it.

    A worker counts only if every version of the consent text that they agreed to is among those `allowing`.
    """
    if not allowing:
        return []
    others = project.consent_texts.exclude(version__in=allowing)
    consenting = project.workers.filter(consents__text__version__in=allowing).exclude(
        consents__text__in=others
    )
    chosen = [pk for pk, pseudonym in consenting.values_list("pk", "pseudonym") if pseudonym in pseudonyms]
    asked = {name for some in project.questionnaires.values_list("questions", flat=True) for name, _ in some}
    return [
        (row["question"], _in_words(row))
        for row in questionnaire_summary(project, project.workers.filter(pk__in=chosen))
        if row["question"] in asked and ("counts" in row or "numbers" in row)
    ]


def _in_words(row: dict[str, Any]) -> str:
    if row["answered"] < SMALLEST_GROUP:
        return f"fewer than {SMALLEST_GROUP} answers"
    if "numbers" in row:
        return f"median {row['numbers']['median']:g}, of {row['answered']:,} answers"
    # With no total, from which a small count could be worked out.
    return "; ".join(
        f"{option}: {count:,}" if count >= SMALLEST_GROUP else f"{option}: fewer than {SMALLEST_GROUP}"
        for option, count in row["counts"]
    )
