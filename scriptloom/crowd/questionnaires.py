"""What workers are asked about themselves after the work, and what they are told then."""

import re
from collections.abc import Sequence

from django.db import transaction

from scriptloom.crowd.assignments import is_recent, lock_assignment
from scriptloom.crowd.models import Assignment, Debrief, Questionnaire, QuestionnaireReply
from scriptloom.engine.files.records import without_controls
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

MOST_QUESTIONS = 10
MOST_OPTIONS = 20
MAX_LINE_LENGTH = 300

# As a `Questionnaire` stores them.
Questions = list[list[str | list[str]]]


def without_bullet(line: str) -> str:
    """Lists are pasted from documents, with their bullets or their boxes to tick."""
    return re.sub(r"^(?:[-*–]\s+|[•☐□]\s*|\[ ?\]\s*)+", "", line.strip())


def read_questions(text: str) -> Questions:
    """A blank line parts the questions. The lines under a question are its options."""
    questions: dict[str, list[str]] = {}
    for block in filter(str.strip, re.split(r"\n\s*\n", "\n".join(text.splitlines()))):
        question, *options = (" ".join(line.split()) for line in block.strip().splitlines())
        options = list(dict.fromkeys(filter(None, map(without_bullet, options))))
        if max(map(len, [question, *options])) > MAX_LINE_LENGTH:
            raise RefusedError(f"A line of “{question[:40]}” has more than {MAX_LINE_LENGTH} characters.")
        if question in questions:
            raise RefusedError(f"“{question}” is asked twice.")
        if len(options) == 1 or len(options) > MOST_OPTIONS:
            raise RefusedError(
                f"“{question}” needs 2 to {MOST_OPTIONS} options, or none. A blank line starts a question."
            )
        questions[question] = options
    if len(questions) > MOST_QUESTIONS:
        raise RefusedError(f"Ask at most {MOST_QUESTIONS} questions. These are {len(questions)}.")
    return [[question, options] for question, options in questions.items()]


def write_questions(questionnaire: Questionnaire | None) -> str:
    questions = questionnaire.questions if questionnaire else []
    return "\n\n".join("\n".join([question, *options]) for question, options in questions)


def current_questionnaire(project: Project) -> Questionnaire | None:
    return project.questionnaires.order_by("version").last()


def debrief_of(project: Project) -> str:
    return Debrief.objects.filter(project=project).values_list("text", flat=True).first() or ""


@transaction.atomic
def publish_closing_pages(project: Project, questions: Questions, debrief: str) -> None:
    """Either may be empty. Changed questions are a new version, which every worker is asked once."""
    latest = current_questionnaire(project)
    if questions != (latest.questions if latest else []):
        project.questionnaires.create(version=latest.version + 1 if latest else 1, questions=questions)
    Debrief.objects.update_or_create(project=project, defaults={"text": debrief.replace("\r\n", "\n")})


def unanswered_questionnaire(assignment: Assignment) -> Questionnaire | None:
    """The version that held when the visit ended, so that no edit changes a form under its worker."""
    if not (assignment.done and assignment.finished_at) or assignment.worker.excluded:
        return None
    versions = assignment.pool.project.questionnaires.filter(created_at__lte=assignment.finished_at)
    latest = versions.order_by("version").last()
    if latest and latest.questions and not latest.replies.filter(worker=assignment.worker).exists():
        return latest
    return None


def has_closing_pages_left(assignment: Assignment) -> bool:
    """Whether a questionnaire or a debrief still comes before this visit's code, and can be opened."""
    if not is_recent(assignment):
        return False
    unread = assignment.consent_id and not assignment.debriefed and debrief_of(assignment.pool.project)
    return bool(unread or unanswered_questionnaire(assignment))


@transaction.atomic
def record_questionnaire(assignment: Assignment, given: Sequence[str]) -> None:
    """`given` follows the order of the questions. Any may be blank, and only the first reply is stored."""
    lock_assignment(assignment)
    if questionnaire := unanswered_questionnaire(assignment):
        answers = {}
        for (question, options), text in zip(questionnaire.questions, given, strict=False):
            answer = " ".join(without_controls(text[:MAX_LINE_LENGTH]).split())
            if answer and (not options or answer in options):
                answers[question] = answer
        QuestionnaireReply.objects.create(
            questionnaire=questionnaire, worker=assignment.worker, answers=answers
        )
