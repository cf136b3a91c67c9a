from scriptloom.crowd.models import Worker
from scriptloom.platform.background.registry import Queue, job
from scriptloom.platform.models import Job
from scriptloom.simplification.analysis import analyse_document
from scriptloom.simplification.documents import ANALYSE, DELETE, PLAN, REANALYSE, clear_away
from scriptloom.simplification.models import Document
from scriptloom.simplification.reanalysis import reanalyse_document
from scriptloom.simplification.refits import REFIT, refit_project
from scriptloom.simplification.review_plan import plan_reviews
from scriptloom.simplification.worker_review.questions import SEND, add_questions
from scriptloom.simplification.worker_review.rehearsal import REHEARSE, rehearse
from scriptloom.simplification.worker_review.replies import STOP_WORKER, stop_if_failing


@job(ANALYSE, Queue.HEAVY, memory_advice="Delete the document and add it in smaller parts.")
def analyse(job: Job, document_id: int) -> None:
    if document := Document.objects.filter(pk=document_id, state=Document.State.ANALYSING).first():
        analyse_document(document, job.report)


@job(REANALYSE, Queue.HEAVY)
def reanalyse(job: Job, document_id: int) -> None:
    if document := Document.objects.filter(pk=document_id, state=Document.State.READY).first():
        reanalyse_document(document, job.report)


@job(PLAN, Queue.HEAVY)
def plan(job: Job, document_id: int) -> None:
    if document := Document.objects.filter(pk=document_id, state=Document.State.READY).first():
        plan_reviews(document)


@job(SEND, Queue.HEAVY)
def send(job: Job, document_id: int) -> None:
    if document := Document.objects.filter(pk=document_id, state=Document.State.READY).first():
        add_questions(document, job.report)


@job(REHEARSE, Queue.HEAVY)
def simulate_workers(job: Job, document_id: int) -> None:
    if document := Document.objects.filter(pk=document_id, state=Document.State.READY).first():
        rehearse(document, job.report)


@job(STOP_WORKER, Queue.QUICK)
def stop_worker(job: Job, worker_id: int) -> None:
    stop_if_failing(Worker.objects.get(pk=worker_id))


@job(DELETE, Queue.HEAVY)
def delete(job: Job, document_id: int) -> None:
    if document := Document.objects.filter(pk=document_id, state=Document.State.DELETING).first():
        clear_away(document)


@job(REFIT, Queue.HEAVY)
def refit(job: Job) -> None:
    refit_project(job.project, lambda done, total: job.report(0.8 * done / total))
