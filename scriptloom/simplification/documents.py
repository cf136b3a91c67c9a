"""Adding documents, changing how much of one is reviewed, and deleting them."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from scriptloom.crowd.models import Pool, Task
from scriptloom.engine.clauses.constructions.kinds import read_kinds
from scriptloom.engine.clauses.values import KINDS
from scriptloom.engine.files.source import SourceFile
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project
from scriptloom.review.models import Panel
from scriptloom.review.panels import create_panel, delete_panel
from scriptloom.simplification.models import Document, Draft, Original, Question
from scriptloom.simplification.verdicts import CLAUSES
from scriptloom.simplification.worker_review.votes import withdraw

ANALYSE = JobName("simplification.analyse")
REANALYSE = JobName("simplification.reanalyse")
PLAN = JobName("simplification.plan")
DELETE = JobName("simplification.delete")

MOST_CHARACTERS = 10_000_000
MOST_PARAGRAPHS = 100_000
LONGEST_TITLE = 200
# Rows per transaction. It is kept small because on SQLite a transaction blocks every other writer.
STEP = 100

BLANK_LINE = re.compile(r"(?>\r\n|\r|\n)[ \t]*+[\r\n]\s*+")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Plan:
    """Splits at least as confident as `pass_above` need no review, but for a random `sample_share`."""

    reviews_wanted: int = 1
    pass_above: float | None = None
    sample_share: float = 0.2
    kinds: Sequence[str] = KINDS


@dataclass(frozen=True, slots=True)
class NewDocument:
    """`original` is the .docx or .md file that the text is from."""

    title: str
    text: str
    original: SourceFile | None = None


def documents_of(project: Project) -> QuerySet[Document]:
    """Newest first."""
    listed = project.documents.exclude(state=Document.State.DELETING)
    return listed.select_related("panel", "job").order_by("-pk")


def add_document(
    project: Project, title: str, text: str, plan: Plan | None = None, original: SourceFile | None = None
) -> Document:
    """Store the text, with the .docx or .md file that it is from, and queue its analysis."""
    plan = plan or Plan()
    title = " ".join(title.split())[:LONGEST_TITLE] or _opening_words(text)
    _check_text(title, text)
    _check_passing(plan.pass_above, plan.sample_share)
    digest = hashlib.sha256(
        original.content if original and original.suffix == ".docx" else text.encode()
    ).hexdigest()
    try:
        with transaction.atomic():
            document = Document.objects.create(
                project=project,
                panel=create_panel(project, CLAUSES, title, reviews_wanted=plan.reviews_wanted, open=False),
                title=title,
                digest=digest,
                kinds=read_kinds(plan.kinds),
                pass_above=plan.pass_above,
                sample_share=plan.sample_share,
            )
            Draft.objects.create(document=document, text=text)
            if original:
                Original.objects.create(document=document, suffix=original.suffix, content=original.content)
            start_job(ANALYSE, document, f"Analyse “{title}”")
    except IntegrityError:
        raise RefusedError(f"“{title}” is already here. Give it another title to add it again.") from None
    return document


@transaction.atomic
def add_all(project: Project, documents: Sequence[NewDocument], plan: Plan) -> list[Document]:
    """Adds all or none."""
    return [add_document(project, each.title, each.text, plan, each.original) for each in documents]


@transaction.atomic
def change_passing(document: Document, pass_above: float | None, sample_share: float) -> None:
    """Verdicts that have been given stand, whatever the new confidence."""
    _check_passing(pass_above, sample_share)
    _refresh(document)
    if not document.is_ready:
        raise RefusedError("Wait until the document has been analysed.")
    document.pass_above, document.sample_share = pass_above, sample_share
    document.save(update_fields=["pass_above", "sample_share"])
    start_job(PLAN, document, f"Choose what to review in “{document.title}”")


@transaction.atomic
def request_reanalysis(document: Document, kinds: Sequence[str]) -> None:
    """With these kinds of split, and the weights that the project uses now."""
    require_idle(document)
    document.kinds = list(read_kinds(kinds))
    document.save(update_fields=["kinds"])
    start_job(REANALYSE, document, f"Analyse “{document.title}” again")


@transaction.atomic
def delete_document(document: Document) -> None:
    """It is hidden at once, and a job clears it away."""
    Document.objects.filter(pk=document.pk).update(state=Document.State.DELETING)
    Panel.objects.filter(pk=document.panel_id).update(open=False)
    Pool.objects.filter(worker_review__document=document).update(state=Pool.State.CLOSED)
    withdraw(Question.objects.filter(review__document=document))
    start_job(DELETE, document, f"Delete “{document.title}”")


def clear_away(document: Document) -> None:
    clear_analysis(document)
    delete_panel(document.panel)


def clear_analysis(document: Document) -> None:
    questions = Task.objects.filter(pool__worker_review__document=document)
    for rows in (questions, document.panel.pool.tasks, document.paragraphs):
        while ids := list(rows.values_list("pk", flat=True)[:STEP]):
            rows.filter(pk__in=ids).delete()


def still_wanted(document: Document) -> bool:
    """Call it first in each step of a job. It keeps the document from being deleted during the step."""
    wanted = Document.objects.filter(pk=document.pk).exclude(state=Document.State.DELETING)
    return wanted.select_for_update(no_key=True).exists()


def _refresh(document: Document) -> None:
    """Another researcher may have deleted it since the request found it."""
    try:
        document.refresh_from_db(from_queryset=Document.objects.exclude(state=Document.State.DELETING))
    except Document.DoesNotExist:
        raise RefusedError("This document has been deleted.") from None


def require_idle(document: Document) -> None:
    _refresh(document)
    if not document.is_ready or document.is_busy:
        raise RefusedError("Wait until the work on this document has finished.")


def start_job(job_name: JobName, document: Document, title: str) -> None:
    document.job = enqueue(job_name, document.project_id, title, document_id=document.pk)
    document.save(update_fields=["job"])


def _opening_words(text: str) -> str:
    words = text.lstrip()[:100].partition("\n")[0].lstrip("# ").split()
    return " ".join(words[:8]) + ("…" if len(words) > 8 else "") or "Untitled"


def _check_text(title: str, text: str) -> None:
    if not text.strip():
        raise RefusedError(f"“{title}” has no text.")
    if len(text) > MOST_CHARACTERS:
        raise RefusedError(f"“{title}” has more than {MOST_CHARACTERS:,} characters. Add it in parts.")
    if _UNSTORABLE.search(title) or _UNSTORABLE.search(text):
        raise RefusedError("The document holds characters that are not text. Save it as UTF-8.")
    if BLANK_LINE.subn("", text, MOST_PARAGRAPHS + 1)[1] > MOST_PARAGRAPHS:
        raise RefusedError(f"“{title}” has more than {MOST_PARAGRAPHS:,} paragraphs. Add it in parts.")


def _check_passing(pass_above: float | None, sample_share: float) -> None:
    if pass_above is not None and not 0 <= pass_above <= 1:
        raise RefusedError(f"The confidence must be from 0 to 1, not {pass_above}.")
    if not 0 < sample_share <= 1:
        raise RefusedError(f"The share to review must be above 0 and at most 1, not {sample_share}.")
