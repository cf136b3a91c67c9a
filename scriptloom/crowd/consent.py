"""What workers agree to, and the record of who agreed to which version."""

from collections.abc import Sequence

from django.db import transaction

from scriptloom.crowd.models import Assignment, Consent, ConsentText
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

DEFAULT_TEXT = """\
This task is part of research on language: how people describe everyday activities, or what makes a text \
easy to read. You must be at least 18 years old to take part.

We store what you write and choose, how long it takes you, whether you paste text, and the worker id with \
which you arrive. The id is used to pay you and to keep you from getting the same task twice. Your work may \
be published for research, under a pseudonym and without your id. Please write nothing that identifies you \
or anyone else.

Some questions have a known answer, and help us to check the quality of the work.

Taking part is voluntary, and you can stop at any time by closing the page. To take your work out of the \
research, use the link "Withdraw from this research", during the task or later. To ask a question or to have \
your data erased, contact the researcher who sent you here."""


def current_text(project: Project) -> ConsentText:
    """A project that has no text gets the default one as its first version."""
    latest = project.consent_texts.order_by("version").last()
    return latest or project.consent_texts.get_or_create(version=1, defaults={"text": DEFAULT_TEXT})[0]


def has_default_text(project: Project) -> bool:
    """The first version is the default one, of the release under which the project began."""
    texts = list(project.consent_texts.order_by("version").values_list("text", flat=True))
    return not texts or texts[-1] in (texts[0], DEFAULT_TEXT)


@transaction.atomic
def publish_text(project: Project, text: str, statements: Sequence[str] = ()) -> ConsentText:
    """Visits that start from now on ask for consent to this text, unless it is the current one."""
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise RefusedError("Workers need a text to agree to.")
    latest = current_text(Project.objects.select_for_update(no_key=True).get(pk=project.pk))
    if (text, list(statements)) == (latest.text, latest.statements):
        return latest
    return project.consent_texts.create(version=latest.version + 1, text=text, statements=list(statements))


@transaction.atomic
def give_consent(assignment: Assignment, text: ConsentText) -> None:
    assignment.consent, _ = Consent.objects.get_or_create(worker=assignment.worker, text=text)
    assignment.save(update_fields=["consent"])


def reuse_consent(assignment: Assignment) -> bool:
    """Say whether the visit has consent. One from an earlier visit serves while the text is the same."""
    if assignment.consent_id is None:
        text = current_text(assignment.pool.project)
        if assignment.worker.consents.filter(text=text).exists():
            give_consent(assignment, text)
    return assignment.consent_id is not None
