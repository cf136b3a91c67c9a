from scriptloom.crowd.assignments import expire_assignments
from scriptloom.crowd.demographics import FETCH_JOB, fetch_demographics
from scriptloom.crowd.leases import expire_leases
from scriptloom.crowd.payments.erasure import erase_waiting
from scriptloom.crowd.reconciliation.schedule import recheck_settled_batches, reconcile_due_batches
from scriptloom.platform.background.registry import Queue, job, periodic_task
from scriptloom.platform.models import Job

periodic_task("crowd.expire_leases", seconds=5)(expire_leases)
periodic_task("crowd.expire_assignments", seconds=15)(expire_assignments)
periodic_task("crowd.reconcile", seconds=3)(reconcile_due_batches)
periodic_task("crowd.recheck_settled", seconds=600)(recheck_settled_batches)
periodic_task("crowd.erase_waiting", seconds=60)(erase_waiting)


@job(FETCH_JOB, Queue.HEAVY)
def fetch(job: Job) -> None:
    count = fetch_demographics(job.project)
    job.report(1, f"Fetched the demographics of {count} worker{'s' * (count != 1)}.")
